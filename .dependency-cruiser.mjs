// Each folder imports only from its own row and the rows above. docs/contributing.md says what each holds.
const ROWS = [
  ['protocol', 'otel'],
  ['models', 'store', 'files'],
  ['domains', 'agents'],
  ['simulator', 'activities', 'workflows', 'temporal'],
  ['service'],
  ['features'],
  ['api', 'cli', 'sdk'],
];

/** The features on which another is built. */
const BUILT_ON = {
  advisories: ['evaluation', 'review'],
  dispatcher: ['evaluation'],
  health: ['history'],
  redteam: ['compare', 'evaluation'],
  review: ['compare', 'evaluation'],
};

const any = (folders) => `^(${folders.join('|')})/`;
const rule = (name, from, to) => ({ name, severity: 'error', from, to });

export default {
  forbidden: [
    rule('circle', {}, { circular: true }),
    rule('missing', {}, { couldNotResolve: true, path: '^[.]' }),
    ...ROWS.map((row, index) =>
      rule('upwards', { path: any(row) }, { path: any([...ROWS.slice(index + 1).flat(), 'web', 'test', 'bench']) }),
    ),
    rule('protocol-alone', { path: '^protocol/' }, { path: '^otel/' }),
    rule('domain-to-domain', { path: '^domains/([^/]+)/' }, { path: '^domains/', pathNot: '^domains/(kit|$1)/' }),
    rule(
      'feature-to-feature',
      { path: '^features/([^/]+)/', pathNot: any(Object.keys(BUILT_ON).map((name) => `features/${name}`)) },
      { path: '^features/', pathNot: '^features/$1/' },
    ),
    ...Object.entries(BUILT_ON).map(([name, others]) =>
      rule(
        'feature-to-feature',
        { path: `^features/${name}/` },
        { path: '^features/', pathNot: any([name, ...others].map((one) => `features/${one}`)) },
      ),
    ),
    rule('provider-sdk', { pathNot: '^models/' }, { path: '@anthropic-ai/|@deepgram/|node_modules/openai/' }),
    rule(
      'input-and-output',
      { path: '^(protocol|domains)/', pathNot: '^domains/[^/]+/import/' },
      { dependencyTypes: ['core'], pathNot: '^crypto$' },
    ),
  ],
  options: {
    // TypeScript 7 has no API for tools to parse with. This parser reads no JSX, so biome.json has the console's rules.
    parser: 'swc',
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '^dist/' },
  },
};
