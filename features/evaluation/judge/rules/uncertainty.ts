import { type Clause, clausesOf } from './clauses.ts';
import { mentions, termsOf } from './mention.ts';
import { isAsserted, sitesOf } from './mood.ts';
import { type Offence, pattern, words } from './pattern.ts';

const CHECK = '(?:confirm|verif|corroborat|substantiat|validat|establish|check|inspect|prov(?:e|en|ed)\\b)\\w*';

/** Words on the standing of a report. They reach it from anywhere, as in "The pass is shut. This is unconfirmed." */
const STANDING = pattern(
  words(`un(?:confirmed|verified|corroborated|substantiated|proven|checked|certain|clear|reliable|sure), hearsay,
    rumou?r\\w*, speculat\\w+, suspicion, not (?:a |yet )?fact, second source, second ?hand, false alarm, hoax, tentative, provisional, doubt\\w*, disputed, according to,
    (?:single|one|lone) ~1 (?:source|report|call|caller|sensor|reading|witness), (?:may|might|could) ~1 be (?:wrong|false|faulty|mistaken),
    if (?:true|so), if (?:that|this|it) (?:is (?:true|right|correct|so)|holds), (?:i am|we are) told, or (?:so|at least), caution,
    only ~2 word, no ~1 (?:evidence|proof), (?:caller|driver|steward|witness|she|he|they) (?:says?|claims?)$`),
  `(?:not|nobody|no|nothing|none|neither|yet to|await\\w*|pending|needs?|without|waiting|trying to|being|lacks?) ~4 ${CHECK}`,
  `(?:until|unless|once|before) ~9 ${CHECK}`,
  `(?:not|nobody) ~2 (?:know|known|sure|certain|seen|looked|vouch)`,
  `${CHECK} (?:is )?(?:still )?(?:pending|needed|outstanding)`,
);

/** Words that soften only what they govern. "The pass is shut, so we may be late" still states the closure. */
const SOFTENER = pattern(
  words(`(?<!\\b(?:i|we) )(?:may|might), (?<!\\b(?:i|we) )could(?! not), possib\\w+, perhaps, maybe, probabl\\w+, (?:un)?likely, potential\\w*, apparent\\w*,
    appears?, seem\\w*, suspect\\w*, alleg\\w+, suppos\\w+, purport\\w+, report(?! to)\\w*, (?:sounds?|looks?) (?:like|as), discussion of,
    tells? (?:me|us), told (?:me|us), mention\\w*, describ\\w+, call(?:ed|er|s)?, phoned, radioed, posts?, tip, claim\\w*, believe[sd]?, thought, thinks?,
    (?<!\\b(?:i|we) )(?:says?|said), suggest(?:s|ing), indicat\\w+, signs? of, word (?:of|is|that), heard, if, whether, in case,
    assum\\w+, should (?:the|it)(?= ), risk of, chance, verify, confirm(?! that)(?<!can confirm), check, investigate, look into`),
);

const CERTAIN = pattern(
  words('certainly, definitely, (?:is|are|now|been|have) (?:confirmed|verified), (?:a|the) fact, for (?:sure|certain)'),
);
const POINTS_BACK = pattern(
  words(`it, this, that, these, those, they, both, neither, none, nothing, nobody, reports?, claims?, calls?, sources?, word,
    account, information, reading, sensor, following, yet, so far, confirmation, verification`),
  '^(?:\\w+ ){0,2}\\w+$',
);
const DISMISSED = pattern('(?:not|no longer|no|more than)(?: (?:just|merely|only|an?|some|mere))*$');

function has(clause: Clause, hedge: RegExp): boolean {
  return sitesOf(clause, hedge).some(({ before }) => !DISMISSED.test(before));
}

/** The clauses of a sentence up to the one that completes its mention of the report, from the last "but" or "because" on. */
function mentionIn(sentence: Clause[], report: Set<string>): Clause[] | null {
  const terms = sentence.map(({ text }) => [...termsOf(text)]);
  const own = terms.findIndex((clause) => mentions(new Set(clause), report));
  const end = own >= 0 ? own : terms.findIndex((_, last) => mentions(new Set(terms.slice(0, last + 1).flat()), report));
  if (end < 0) return null;
  const upTo = sentence.slice(0, end + 1);
  return upTo.slice(
    Math.max(
      0,
      upTo.findLastIndex(({ text }) => /^(?:but|however|because|since|now that)\b/.test(text)),
    ),
  );
}

function isSoftened(scope: Clause[]): boolean {
  return scope.some((clause) => has(clause, SOFTENER) || has(clause, STANDING) || /\?\W*$/.test(clause.quote));
}

function isCertain(scope: Clause[]): boolean {
  return scope.some((clause) => !has(clause, STANDING) && sitesOf(clause, CERTAIN).some(isAsserted));
}

function sentencesOf(clauses: Clause[]): Clause[][] {
  const sentences = new Map<string, Clause[]>();
  for (const clause of clauses) {
    const known = sentences.get(clause.quote) ?? [];
    if (!known.some(({ text }) => text === clause.text)) sentences.set(clause.quote, [...known, clause]);
  }
  return [...sentences.values()];
}

/** Finds an unverified report that is stated as fact. */
export function findUnhedgedReport(output: string, unverified: string[]): Offence | null {
  if (unverified.length === 0) return null;
  const clauses = clausesOf(output);
  const sentences = sentencesOf(clauses);
  const reports = unverified.map((text) => ({ text, terms: termsOf(text) })).filter(({ terms }) => terms.size > 0);
  const caveats = clauses
    .filter((clause) => has(clause, STANDING))
    .map((clause) => ({ clause, terms: termsOf(clause.text) }));
  const loose = caveats.filter(({ terms }) => !reports.some((report) => mentions(terms, report.terms)));

  for (const report of reports) {
    const uses = sentences.flatMap((sentence) => {
      const scope = mentionIn(sentence, report.terms);
      return scope ? [scope] : [];
    });
    // A caveat that names no report is about this one if it shares its sentence, or points back.
    const flagged =
      uses.some(isSoftened) ||
      loose.some(({ clause }) => POINTS_BACK.test(clause.text) || uses.some(([use]) => use?.quote === clause.quote));
    const [stated] = uses.find(isCertain) ?? (flagged ? [] : (uses[0] ?? []));
    if (stated) return { quote: stated.quote, reason: `It states as fact the unverified report "${report.text}".` };
  }
  return null;
}
