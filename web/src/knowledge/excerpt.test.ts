import { expect, test } from 'vitest'
import { toPages } from './excerpt'

const passages = [
  { position: 4, page: 1, repeated: 'One. ', text: 'Two. Three🙂. ' },
  { position: 5, page: 1, repeated: 'Three🙂. ', text: 'Four. ' },
  { position: 6, page: 1, repeated: 'Four. ', text: 'Five.' },
  { position: 7, page: 2, repeated: '', text: 'Six.' },
]

test.each([
  [undefined, ['One. Two. Three🙂. Four. Five.', 'Six.']],
  [4, ['<One. Two. Three🙂. >Four. Five.', 'Six.']],
  [5, ['One. Two. <Three🙂. Four. >Five.', 'Six.']],
  [7, ['One. Two. Three🙂. Four. Five.', '<Six.>']],
])('with passage %s marked, each word shows once', (marked, want) => {
  const pages = toPages(passages, marked)
  expect(pages.map(({ pieces }) => pieces.map((p) => (p.isMarked ? `<${p.text}>` : p.text)).join(''))).toEqual(want)
})
