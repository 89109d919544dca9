import { api, unwrap } from '@/api/client'
import { ApiError } from '@/api/problem'

/** Whether this browser has WebAuthn with its JSON forms. */
export const browserHasPasskeys = 'PublicKeyCredential' in window && 'toJSON' in PublicKeyCredential.prototype

/** Lets the browser prompt. To keep sites from probing, it reports a cancelled prompt and a missing passkey alike. */
async function prompted(prompt: Promise<Credential | null>): Promise<unknown> {
  try {
    return ((await prompt) as PublicKeyCredential).toJSON()
  } catch (error) {
    const exists = error instanceof DOMException && error.name === 'InvalidStateError'
    throw new ApiError(0, exists ? 'passkey_exists' : 'passkey_cancelled')
  }
}

export async function addPasskey(name: string) {
  const { options } = await unwrap(api.POST('/me/passkeys/challenge'))
  const publicKey = PublicKeyCredential.parseCreationOptionsFromJSON(options as PublicKeyCredentialCreationOptionsJSON)
  const credential = await prompted(navigator.credentials.create({ publicKey }))
  return unwrap(api.POST('/me/passkeys', { body: { name, credential } }))
}

export async function signInWithPasskey() {
  const { options } = await unwrap(api.POST('/session/passkey/challenge'))
  const publicKey = PublicKeyCredential.parseRequestOptionsFromJSON(options as PublicKeyCredentialRequestOptionsJSON)
  const credential = await prompted(navigator.credentials.get({ publicKey }))
  return unwrap(api.POST('/session/passkey', { body: { credential } }))
}
