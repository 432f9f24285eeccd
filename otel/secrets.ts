const SECRET_VARIABLE = /KEY|TOKEN|SECRET|PASSWORD|DSN|HEADERS/;

/** A shorter value is a setting, such as `true`, and would blank out ordinary words. */
const MIN_SECRET_LENGTH = 8;

const SECRET_SHAPES =
  /(?<=\bBearer )[\w.~+/=-]+|\b(?:sk-ant-|muster_(?=[\w-]{40}))[\w-]+|(?<=:\/\/)[^\s/@]+(?=@)|(?<=\b(?:token|key|secret|password)=)[^\s&"]+/gi;

/** Blanks out the environment's secrets, and whatever has the shape of a key or a token. */
export function withoutSecrets(text: string): string {
  let clean = text;
  for (const [name, value = ''] of Object.entries(process.env)) {
    if (SECRET_VARIABLE.test(name) && value.length >= MIN_SECRET_LENGTH) clean = clean.replaceAll(value, '[secret]');
  }
  return clean.replace(SECRET_SHAPES, '[secret]');
}
