export const home = '/workflows/sheets'
export const pipelinePath = (id: string) => `${home}/${id}`
export const runPath = (id: string) => `${home}/runs/${id}`
