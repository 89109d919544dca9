export const fileUrl = (id: string) => `/api/v1/files/${id}/content`
