import type { Database } from '../tables.ts';

export async function up(_db: Database): Promise<void> {}
