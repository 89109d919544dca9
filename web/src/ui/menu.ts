import type { Component } from 'vue'

export interface MenuItem {
  label: string
  select: () => unknown
  icon?: Component
  danger?: boolean
  /** Draws a line above the item. */
  separated?: boolean
}
