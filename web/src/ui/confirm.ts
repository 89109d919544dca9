import { shallowRef } from 'vue'

export interface Question {
  title: string
  /** What will be lost. */
  description: string
  /** The button that agrees. "Delete" if left out. */
  action?: string
}

/** The question that ConfirmDialog shows now. */
export const openQuestion = shallowRef<Question & { answer: (agreed: boolean) => void }>()

/** Asks before something that cannot be undone, and tells whether the user agreed. */
export function confirm(question: Question): Promise<boolean> {
  openQuestion.value?.answer(false)
  return new Promise((resolve) => {
    openQuestion.value = {
      ...question,
      answer(agreed) {
        openQuestion.value = undefined
        resolve(agreed)
      },
    }
  })
}
