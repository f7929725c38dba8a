import type { Random } from "fast-check";

/**
 * True in so many draws out of sixteen. Guidance takes a larger random choice for an argument, and would try to steer it.
 */
export const inSixteen = (times: number, random: Random): boolean => random.nextInt(0, 15) < times;
