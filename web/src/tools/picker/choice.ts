// Changes to a choice of tools. Each gives a new one in its shortest form, so that "everything" is always {}.
import type { ToolChoice } from '@/api/types'

export type ServiceChoice = NonNullable<ToolChoice['services']>[string]

const toggled = (names: string[], name: string, isListed: boolean) => [
  ...names.filter((other) => other !== name),
  ...(isListed ? [name] : []),
]

function shortest(services: [string, ServiceChoice][], builtinsOff: string[]): ToolChoice {
  return {
    ...(services.length > 0 && { services: Object.fromEntries(services) }),
    ...(builtinsOff.length > 0 && { builtins_off: builtinsOff }),
  }
}

/** Sets what is on of one service. Undefined is all of it. */
export function withService(choice: ToolChoice, id: string, service: ServiceChoice | undefined): ToolChoice {
  const services = Object.entries(choice.services ?? {}).filter(([other]) => other !== id)
  return shortest(service ? [...services, [id, service]] : services, choice.builtins_off ?? [])
}

export function withBuiltins(choice: ToolChoice, names: string[], on: boolean): ToolChoice {
  const off = names.reduce((all, name) => toggled(all, name, !on), choice.builtins_off ?? [])
  return shortest(Object.entries(choice.services ?? {}), off)
}

export function isToolOn(service: ServiceChoice | undefined, name: string): boolean {
  return service?.mode !== 'off' && (service?.tools ?? []).includes(name) === (service?.mode === 'only')
}

/** Switches one of a service's tools, of which `all` are the names. Counting up from none picks them one by one. */
export function withTool(
  service: ServiceChoice | undefined,
  name: string,
  on: boolean,
  all: string[],
): ServiceChoice | undefined {
  if (service && service.mode !== 'except') {
    const tools = toggled(service.mode === 'only' ? (service.tools ?? []) : [], name, on)
    return tools.length ? { mode: 'only', tools } : { mode: 'off' }
  }
  const tools = toggled(service?.tools ?? [], name, !on)
  if (!tools.length) return undefined
  return all.every((other) => tools.includes(other)) ? { mode: 'off' } : { mode: 'except', tools }
}
