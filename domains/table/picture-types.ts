// The console imports this file, so it has types only.

export interface PicturedParty {
  id: string;
  threshold: number;
  /** Whether the other parties know its scores and threshold. */
  disclosed: boolean;
  /** Whether it never discloses them. */
  private: boolean;
  /** By issue and then option, in the order of `issues`. */
  scores: number[][];
  /**
   * The deals that no other beats both for this party and for the others' mean gain, its worst first. Each is the index of
   * an option for every issue. Of deals that are nearly the same to it, one stands for all.
   */
  frontier: number[][];
}

export interface PicturedDeal {
  choices: { issue: string; option: string }[];
  /** Each party's true score, in the order of `parties`. */
  totals: number[];
  /** The parties whose thresholds it meets. */
  supporters: string[];
  passes: boolean;
  /** Its Nash product as a share of the best. Null if no deal passes. */
  nashShare: number | null;
}

export interface TablePicture {
  issues: { id: string; options: string[]; withdrawn: string[] }[];
  parties: PicturedParty[];
  /** Of all the deals that use no withdrawn option. */
  dealCount: number;
  passingCount: number;
  /** At most 100: those that pass, fairest first, and then those that fall least short of the thresholds. */
  deals: PicturedDeal[];
  /** The plan asked for, if it is a whole deal. */
  chosen: PicturedDeal | null;
}
