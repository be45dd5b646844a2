/** An amount with its English noun: “1 file”, “2 files”. */
export const count = (amount: number, noun: string) => `${amount.toLocaleString('en')} ${noun}${amount === 1 ? '' : 's'}`
