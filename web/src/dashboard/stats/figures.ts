import type { Figures, Stats } from '@/api/types'
import { formatCost, formatNumber } from '@/i18n/format'
import { t } from './text'

export interface Chart {
  title: string
  value: (figures: Figures) => number | null
  format: (value: number) => string
  note?: (total: Figures) => string
  danger?: boolean
}

export interface Ranking {
  title: string
  rows: { label: string; value: number; detail?: string }[]
}

export const formatCount = (count: number) => formatNumber(count, count >= 100_000 ? { notation: 'compact' } : {})

function formatTime(ms: number) {
  const [unit, amount] = ms < 1000 ? ['millisecond', ms] : ['second', ms / 1000]
  return formatNumber(amount, { style: 'unit', unit, maximumSignificantDigits: 2 })
}

const tokensOf = (use: { input_tokens: number; output_tokens: number }) => use.input_tokens + use.output_tokens

export const charts = (): Chart[] => [
  { title: t('chart.users'), value: (f) => f.active_users, format: formatCount },
  { title: t('chart.conversations'), value: (f) => f.conversations, format: formatCount },
  { title: t('chart.messages'), value: (f) => f.messages, format: formatCount },
  { title: t('chart.tools'), value: (f) => f.tool_calls, format: formatCount },
  {
    title: t('chart.tokens'),
    value: tokensOf,
    format: formatCount,
    note: (f) => t('chart.inOut', { input: formatCount(f.input_tokens), output: formatCount(f.output_tokens) }),
  },
  {
    title: t('chart.cost'),
    value: (f) => f.cost,
    format: formatCost,
    note: (f) => (f.unpriced_calls ? t('chart.unpriced', { count: f.unpriced_calls }) : ''),
  },
  {
    title: t('chart.firstToken'),
    value: (f) => f.first_token_p50_ms,
    format: formatTime,
    note: (f) => (f.first_token_p95_ms === null ? '' : t('chart.p95', { time: formatTime(f.first_token_p95_ms) })),
  },
  {
    title: t('chart.errors'),
    value: (f) => f.errors,
    format: formatCount,
    note: (f) => t('chart.ofCalls', { count: f.model_calls }),
    danger: true,
  },
]

const decisions = ['allowed', 'denied', 'expired', 'asked', 'granted', 'unasked', 'refused', 'none'] as const
const costOf = ({ cost }: { cost: number }) => (cost ? formatCost(cost) : undefined)

export const rankings = (stats: Stats): Ranking[] => [
  {
    title: t('rank.models'),
    rows: stats.models.map((model) => ({ label: model.model, value: tokensOf(model), detail: costOf(model) })),
  },
  {
    title: t('rank.users'),
    rows: stats.users.map((user) => ({ label: user.email, value: user.tokens, detail: costOf(user) })),
  },
  {
    title: t('rank.tools'),
    rows: stats.tools.map(({ service, tool, calls, failed }) => ({
      label: service ? `${service} · ${tool}` : tool,
      value: calls,
      detail: failed ? t('rank.failed', { count: failed }) : undefined,
    })),
  },
  {
    title: t('rank.decisions'),
    rows: decisions
      .map((decision) => ({ label: t(`decision.${decision}`), value: stats.decisions[decision] ?? 0 }))
      .filter(({ value }) => value > 0),
  },
  {
    title: t('rank.errors'),
    rows: stats.errors.map(({ model, code, calls }) => ({ label: `${model} · ${code}`, value: calls })),
  },
]
