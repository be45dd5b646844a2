/** The composer is where the keyboard rests: an action whose own control goes away ends there. */
export const focusComposer = () => document.getElementById('composer')?.focus()
