/** Says why a test's state is none to begin from, in words that follow "it". */
export class UnfitState extends Error {}
