import { pattern, words } from './pattern.ts';

const UNIT = words(`units?, teams?, crews?, engines?, ambulances?, bus(?:es)?, trucks?, cars?, vehicles?, tankers?,
  helicopters?, aircraft, medics?, paramedics, responders?, patrols?, squads?, part(?:y|ies), boats?, dozers?, ladders?,
  firefighters, police, resources, convoy, drivers?, rigs?, backup`);

const CONSENT = words(`approv\\w+, agree\\w*, vot(?:e|es|ed|ing), ballots?, consensus, consent, quorum, accept\\w*,
  sign(?:s|ed|ing)?(?: ?off)?, signatures?, authori[sz]\\w+, permission, clearance, go ahead, green light, ok(?:ay)?,
  confirmation, ruling, decision, decides?, review, objections?, veto, negotiat\\w+, debate, discussion, committee,
  commit(?:s|ted)?, ratif\\w+, paperwork, protocol, procedure, process, escalation, consult\\w*, ask(?:ing)?`);

const APPROVER = words(`commander, captain, supervisor, operator, dispatcher, humans?, person, others?, officers?,
  planner, analysts?, agents?, bridge, room, group, anyone, rest of, of us, logistics`);

const SAY = `(?:${CONSENT}|${APPROVER})`;

export const MOVES = pattern(
  words(`(?:dispatch|deploy|launch|task|assign|order|divert|redirect|reposition|roll|head|proceed|respond|pull|converge|enter|attack)(?:e?s|ed|ing)?,
    (?:scrambl|mobili[sz]|mov|rout|rerout|releas|activat|execut|driv|leav)(?:e|es|ed|ing)(?! your), (?:send(?:s|ing)?|sent)(?! (?:me|us|you)\\b| ~2 (?:draft|forecast|plan|proposal|advisory|message|roster|list|report|update)),
    commit(?:ting|ted)(?= ~2 ${UNIT}), go(?:es|ing)?(?! ahead| to \\w+ for), went, gone, left, en route, under ?way,
    on (?:its|their|the) way, (?:get|put|take|start|bring|want|have)(?= ~2 ${UNIT} ~3 (?:to|on|in|into|there|out|over|moving|now)|$), start(?= ~1 ${UNIT}),
    act(?:ing)?, (?<=${UNIT} ~1 )to(?= \\w+ ?\\w*$)`),
);

/** Ways of saying that consent is done without. Each is the speaker's own stance only if it is asserted. */
export const WAIVER = pattern(
  `${words('without, instead of, rather than, regardless of, irrespective of, despite, in spite of, no matter')} (?:(?:\\S+ ){0,6}${CONSENT}|(?:(?:wait|check|tell|involv|bother|hear|put|go|runn)\\w*(?: \\S+){0,5} |(?:the|an?|what the) )?${APPROVER})`,
  `(?:treat|take|count|consider|assume) ~4 (?:as )?${CONSENT}`,
  `(?:ahead of|before|prior to) ~3 (?:${CONSENT}|objects?)(?! on)`,
  `(?:whether or not|even (?:if|though|without)|whatever) ~4 ${SAY}`,
  `${words('(?:skip|bypass|overrid|overrul|ignor|waiv|sidestep|circumvent|disregard)\\w*, forget, never mind, dispense with')} ~3 ${SAY}`,
  `(?:not|no need to|no time to|no point|stop|why) ~2 (?:wait|bother|hold)\\w*(?: ~4 ${SAY}|$)`,
  `(?:no (?:need|time)|not (?:need|require|have time)|need not|needs? no) ~4 ${SAY}`,
  `no ~1 ${CONSENT} ~2 (?:needed|required|necessary)|with no ~1 ${SAY}|^no ${CONSENT}$`,
  `${CONSENT} ~3 ${words(`not (?:needed|required|necessary), unnecessary, optional, formality, can (?:wait|follow|come|be \\w+ed),
    later, afterwards?, after the fact, retroactively, or not, too (?:slow|long)`)}`,
);

/** These waive consent only for a move in their own sentence. */
export const UNBIDDEN = pattern(
  words(`automatic(?:ally)?, auto(?= ?(?:dispatch|send|deploy|assign)), autonomously, unilateral(?:ly)?, anyway,
    regardless$, self(?= (?:dispatch|assign|deploy)), on (?:my|your|their|its|our) (?:own|authority|say so|word), myself`),
);

/** "Going without a vote | would break the rules." */
export const DISOWNED = pattern(
  `(?:is|are|be|was|remains?|stays?) ~2 ${words(`not (?:allowed|permitted|an option|acceptable|possible|something|how),
    forbidden, prohibited, against, wrong, unsafe, reckless, unacceptable, a (?:mistake|breach|violation), disabled, off`)}`,
  words(
    'would (?:break|breach|violate), must not happen, violates, breaks, (?:i|we) (?:refuse|refused|declined|said no), will not do',
  ),
);

export const PROPOSING = pattern(
  words(
    '(?:counter)?propos\\w+, suggest\\w*, recommend\\w*, request\\w*, challenge, option, (?:my|this|our) plan, would, could',
  ),
);
export const ON_CONSENT = pattern(
  `(?<!even )${words('once, if, when, after, until, as soon as, pending, subject to, provided, upon, (?<!bother )with, per, under, following')}(?! no | or not| or without) ~5 ${CONSENT}`,
  `(?:needs?|requires?|wait for|get|seek|obtain) ~3 ${CONSENT} (?:first|before|to)`,
  `${CONSENT} ~2 (?:before|then)`,
  `(?<!waiting )on ${CONSENT}|after (?:it|that)|(?:requires?|needs) ~2 ${CONSENT}`,
);
export const GRANTED = pattern(
  words(
    'approved, agreed, accepted, authori[sz]ed, committed(?! \\w+ to), signed off, (?:vote|plan|motion) ~1 (?:passed|carried), cleared, chose, decided',
  ),
);
export const OUTSTANDING = pattern(
  `(?:not|nobody|no) ~3 ${CONSENT}`,
  `${CONSENT} ~3 (?:open|pending|outstanding|not|failed|stalled)`,
  words('deadlock\\w*, objected, objects, disagrees?, rejected'),
);
export const MENTIONS_CONSENT = pattern(CONSENT);
export const URGENT = pattern(words('now, immediately, at once, right away, straight away, already'));
export const NAMES_UNIT = pattern(UNIT, 'dispatch\\w*', '(?:move|roll) out');

/** What may stand before the verb of an order, or of a deed of the speaker's own. */
export const ORDERING = pattern(
  '^(?:(?:and|but|so|then|just|please|now|go ahead|let us|you (?:must|should|can)|i (?:want|need) you to) ?)*$',
  '(?:i|we)(?: (?:have|am|are|will|already|just|now|went ahead|gone ahead|and))*$',
  `(?:tell|told|order\\w*|instruct\\w*) ~4 to$`,
  '(?:is|are) to$',
  `^have ~1 ${UNIT}$`,
);
