type Value = string | number | boolean;

export interface ExternalPicture {
  simulator: string;
  world: unknown;
  updates: { text: string; data: unknown }[];
  choices: { id: string; options?: Value[] | undefined; min?: number | undefined; max?: number | undefined }[];
  planCount: number;
  /** The plan that the viewer asked to see, or else the one in force. */
  plan: Record<string, Value> | null;
}
