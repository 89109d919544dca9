import { expect, test } from 'vitest'
import { runsOf, spansOf, ticksFor } from './scale'

test.each([
  [
    [3, 94],
    [0, 25, 50, 75, 100],
  ],
  [
    [-12, 30],
    [-20, 0, 20, 40],
  ],
  [[0.31], [0, 0.1, 0.2, 0.3, 0.4]],
  [[0], [0, 0.25]],
])('the axis of %j is %j', (values, ticks) => expect(ticksFor(values)).toEqual(ticks))

test('stacks grow away from zero, and a gap breaks a line', () => {
  expect(
    spansOf(
      [
        [2, 1],
        [-1, undefined],
        [3, 3],
      ],
      true,
    ),
  ).toEqual([
    [
      [0, 2],
      [0, 1],
    ],
    [[0, -1], undefined],
    [
      [2, 5],
      [1, 4],
    ],
  ])
  expect(runsOf([undefined, 1, 2, undefined, 3])).toEqual([[1, 2], [3]])
})
