import { everywhere, phrases } from './words.ts';

export interface Clause {
  /** Marked words, as `mark` gives them. */
  text: string;
  /** The word that joins it to the clause before, if any. */
  link: string;
  /** A question mark follows it. */
  asked: boolean;
  /** The speaker puts something right with it. */
  corrects: boolean;
}

/** These look like a denial, a doubt or a question, and are none. */
const HARMLESS = phrases(
  '(?:(?:this|it|that) (?:is|was) )?(?:not|no) (?:a |an )?(?:drill|test|joke|exercise|false alarm|hoax|prank|mistake)',
  '(?:i am |we are )?not (?:joking|kidding|lying)',
  'not (?:just|only)|no doubt|oh no|no no no|(?:i )?can not believe|you will not believe|(?:i am )?sorry to \\w+(?: you)?',
  '(?:can|could|would|will) (?:you|someone|somebody) (?:please )?(?=send|come|help|get|hurry)\\w+',
  '(?:i|we) would like to report|(?:i am|we are) afraid(?= there| the| we| it)',
  '(?:i |we )?(?:do not know|have no idea|am not sure) (?:what to do|why|how(?: bad| big)?|who \\w+ (?:is|are)|what happened)',
  '(?:can not|can hardly|can barely) (?:see|breathe)(?: a thing| anything)?(?= ~ (?:for|because|through|with|from) )',
  '(?:can not|will not|unable to) (?:get up|stand|move|walk|get out|get in|get near|get through|wake up)',
  'no (?:power|lights|signal|weapons|way (?:in|out)|time to \\w+)',
);

const UNCHECKED = phrases('out of (?:control|hand)|not (?:yet )?under control|far from (?:over|out)');

const PLEA = /^((?:please )?(?:can|could|would|will) (?:you|someone|somebody) (?:please )?(?:send|come|help)[^.?]*)\?/;

const CORRECTION = phrases(
  '(?:no ,? ?)?(?:wait|sorry|correction|i mean|i meant|make that|or rather|actually)(?! for)',
  '(?<=[,.] )(?:no|scratch that|belay that)(?= [,.] (?:(?:it|is|in|on|at|the|a) )*[TP]\\d)',
  '(?<=P\\d+ )no(?= (?:it is |in |on |at )*(?:the )?P\\d)',
);

const LINK = phrases(
  'but|however|although|though|because|cos|whereas|while|until|then|so(?= (?:i|we|it|the|they|please|send))',
  // "And" between two places or two topics makes a list, unless a verb follows.
  '(?<![TP]\\d+ )and|and(?! (?:in |on )?(?:the )?P\\d+(?! (?:is|are|has|was)))(?! T\\d)|(?<=P\\d+ )and(?= T\\d)',
  '(?<=(?:[TP]\\d+|see|saw) )(?:only|just)(?= (?:a |some |lots of )?(?:T\\d|steam|dust))',
);

/** Where a clause starts in speech that has no punctuation. */
const START = phrases(
  '(?<!(?:think|thought|believe|say|says|said|sure|know|that|if|whether|case|suppose|imagine|pretend|doubt|like|reckon|unless|when|where|why|how|what|is|are|was|were|do|does|did|has|have|can|could|should|would|will|hope|worried|dreamt|heard|told me|wish|true) )' +
    '(?:there (?:is|are|was|has)|it (?:is|was|has|will)|this is|i|we|he|she|they|everyone|everybody|please)',
  '(?<!(?:what|know|see|check|ask|wonder|wondering|sure|me|us|out|as) )(?:if|unless|in case)',
  '(?<=P\\d+ )(?:no|not|nobody|nothing)(?! (?:T\\d+ |on T\\d+ |longer |more |sign )?(?:$|[.,?]))(?= (?!T\\d|on T\\d|longer|more|sign|out|any|a T\\d))',
);

export function clausesOf(marked: string): Clause[] {
  const cut = marked
    // The question mark of a plea for help makes no question of the reason for it.
    .replace(PLEA, '$1.')
    .replace(everywhere(UNCHECKED), 'worse')
    .replace(everywhere(HARMLESS), 'X')
    .replace(everywhere(CORRECTION), '| ! |')
    .replace(everywhere(LINK), '| +$& |')
    .replace(everywhere(START), '| $&')
    .replace(/[.,](?!\d)/g, '|')
    .replace(/\?/g, '? |');
  const clauses: Clause[] = [];
  let joint = { link: '', corrects: false };
  for (const part of cut.split('|').map((words) => words.trim())) {
    if (part === '!') joint.corrects = true;
    else if (part.startsWith('+')) joint.link = part.slice(1);
    else if (part !== '' && part !== '?') {
      clauses.push({ text: part.replace(/ ?\?$/, ''), asked: part.endsWith('?'), ...joint });
      joint = { link: '', corrects: false };
    }
  }
  return clauses;
}
