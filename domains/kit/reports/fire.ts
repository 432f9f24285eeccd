import { phrases } from './words.ts';

// How people speak of fire and smoke, aboard and ashore.

export const FIRE_WORDS =
  'fire, fires, flame, flames, flaming, blaze, blazing, ablaze, alight, aflame, burning, inferno, fireball, engulfed, ignited, reignited, explosion, exploded, torched'.split(
    ', ',
  );

export const CATCHES =
  '(?:caught|catches|catching) light|(?:gone|going|went) up(?! (?:to|the|on|a|stairs|there|by|and down))(?! in T)';

export const FIRE_ENDS = phrases(
  'out|put out|gone out|went out|(?:burnt|burned) (?:itself )?out|extinguished|doused|quenched|smothered|knocked down',
  'over|dead|died(?! down)|stopped|gone|finished|dealt with|sorted|managed to extinguish',
);

export const SMOKE_WORDS = 'smoke, smoky, smokey, smoking, fumes, smouldering, smoldering'.split(', ');

export const BURNT_SMELL =
  '(?:smell|smells|smelling|stink|stinks|reeks) (?:of |like )?(?:something )?(?:burning|burnt)|(?:burning|burnt) smell';

export const FIRE_IDIOMS = [
  'fire (?:doors?|extinguishers?|hoses?|teams?|party|parties|crews?|fighters?|fighting|main|pumps?|blankets?|axe|exits?|escapes?|stations?|engines?|trucks?|brigade|department|service|safety|watch|wardens?|plan|hydrants?|place|up|away|analyst|risk|hazard|insurance|sale|retardant|locker|procedure)',
  'a light|(?:open|cease|under|log|by the|friendly) fire|burning (?:question|fuel|calories|sensation|toast)',
  '(?:no|non) smoking(?= (?:sign|area|room|zone))|smoking (?:area|room|ban|a|cigarettes?|weed|is)|smoke (?:break|machine|hoods?|masks?)|(?:for|having|have|had) a smoke(?! (?:alarm|detector))',
];
