/** The number of plays in the peer's input. */
export const sequenceLength = 50;

/** The number of items that both systems return. */
export const resultCount = 20;
