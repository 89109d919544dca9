/** The colours of badges and alerts, by meaning. */
export const tones = {
  neutral: 'bg-tertiary text-secondary',
  info: 'bg-info text-info',
  success: 'bg-success text-success',
  warning: 'bg-warning text-warning',
  danger: 'bg-danger text-danger',
}

export type Tone = keyof typeof tones
