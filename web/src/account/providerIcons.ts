import { Building, Gamepad2, GitBranch } from '@lucide/vue'

export const providerIcons = { oidc: Building, github: GitBranch, discord: Gamepad2 }
