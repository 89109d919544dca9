import { expect, it } from 'vitest'
import type { Part, Worker } from '@/api/types'
import { callPart } from '@/events/testing'
import { foldable, toBlocks } from './runs'

/** Each letter stands for a part. */
const kinds: Record<string, Part> = {
  t: { type: 'text', text: 'Words' },
  _: { type: 'text', text: '\n\n' },
  r: { type: 'reasoning', text: 'Hm' },
  c: callPart(),
  a: callPart({ status: 'waiting' }),
  u: callPart({ status: 'unknown' }),
  i: callPart({ image_file_ids: ['f'] }),
  w: callPart({ worker: { id: 'w' } as Worker }),
}
const blocks = (letters: string) => toBlocks([...letters].map((letter) => kinds[letter]))

it.each([
  ['calls in a row are one run', 'tcct', [0, [1, 2], 3]],
  ['reasoning joins a run, but starts none', 'rcrc', [0, [1, 2, 3]]],
  ['blank text does not part a run', 'c_c', [[0, 2]]],
  ['words do', 'ctc', [[0], 1, [2]]],
])('%s', (_, letters, want) => {
  expect(blocks(letters).map(({ index, run }) => run?.map((placed) => placed.index) ?? index)).toEqual(want)
})

it.each<[string, string, number[], number[]]>([
  ['a short run stays whole', 'cccc', [], []],
  ['a long one keeps its last three calls', 'ccccc', [], [0, 1]],
  ['reasoning folds with its calls', 'crcrcrcc', [], [0, 1, 2, 3]],
  ['an approval, a worker, an image and an unknown outcome never fold', 'cawiucccc', [], [0, 5]],
  ['nor does a call that the reader touched', 'cccccc', [1], [0, 2]],
])('%s', (_, letters, kept, want) => {
  expect(foldable(blocks(letters)[0].run ?? [], new Set(kept)).map(({ index }) => index)).toEqual(want)
})
