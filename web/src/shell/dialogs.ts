import { ref } from 'vue'

/** The dialog that is open, of those that every page can have. */
export const shellDialog = ref<'search' | 'shortcuts'>()
