/**
 * English words that ASL commonly gives one sign, a group between commas. Underscores join the words of a phrase.
 * Model-written from the frequent words of How2Sign's text; no signer has checked it.
 */
export const SIGN_SYNONYMS: string[][] = `
  me i, my mine, we us, our ours, your yours, she he him, his her hers, they them, their theirs,
  this these, that those, themselves themself itself herself himself, someone somebody something,
  any anything anyone anybody anywhere, everything every everyone everybody, all whole entire everywhere,
  not never, cannot can_not could_not, can could able possible ability, will would, maybe may might perhaps probably,
  must need should necessary have_to require, don't_want not_want, have own, if suppose whether, but however although though,
  because since, why reason, what whatever, when whenever, where wherever, who whom whose, also too same, same similar alike,
  again repeat, more extra further, much a_lot lot lots bunch, many numerous, few several couple, most mostly,
  little_bit little bit slightly slight tiny, small little, big large huge enormous, only just,
  real really true sure actually actual definitely certainly absolutely, very quite extremely super,
  exact exactly precise specific specifically particular accurate, special especially unique except,
  always constantly, often frequently, regular usually usual normally typically typical, normal natural naturally nature,
  finish done already complete completely, start begin beginning, stop halt, final finally last eventually,
  before ago past previous earlier, later afterwards, now current currently, today nowadays, next following,
  fast quick quickly immediately sudden suddenly, slow slowly, easy easily, simple simply plain, hard difficult tough,
  good well, great excellent awesome, wonderful fantastic amazing, ok okay alright, nice clean, pretty beautiful beauty,
  correct right properly proper, wrong mistake error, bad badly, important worth value essential,
  hello hi hey, goodbye bye, thank_you thank thanks, sorry apologize apology, yes yeah, no nope,
  look_at look watch, see sight, show demonstrate demo display, explain describe, talk speak, say mention,
  know aware, think thought, understand comprehend, remember recall, learn learner, teach instruct, teacher instructor,
  practice training, exercise workout, work job, action do activity, make create produce, build construct, use utilize,
  get obtain receive, give provide, put set, move movement motion, keep maintain, stay remain, continue ongoing,
  choose choice pick select option, change switch, add addition, remove rid, connect attach, mix blend combine combination mixture,
  cut trim, turn twist, push press, lift raise, increase gain, decrease reduce, down low lower, up upper, in into, on onto,
  under underneath beneath below, inside inner, outside outdoor, near closer nearby, far distance, through thru throughout,
  ahead forward, back backward backwards, straight direct directly straighten, area space zone, place location spot,
  way method, part section segment portion piece, type kind sort, thing stuff item object material, different variety various difference,
  long length longer, wide width, high height, deep depth, strong strength strengthen, soft gentle gently, hot heat,
  breathe breath inhale exhale, focus concentrate, point tip, problem issue, example instance, system process, skill technique,
  man guy, people folks, person individual, child kid, children kids, mother mom mum mommy, father dad daddy, grandfather grandpa,
  grandmother grandma, car vehicle auto, bicycle bike, phone telephone, television tv, movie film video, picture photo photograph photography,
  internet online website web, computer pc, money cash fund, cost price fee, buy purchase, customer client, store market,
  medicine medical, doctor dr physician, health healthy, safe safety secure, protect protection guard defend defense,
  live life, die dead death, happy glad, angry mad, afraid scared fear, tired exhausted, interest interested interesting,
  like enjoy, love adore, want desire, try attempt, help assist aid, let allow permit, food eat meal, taste flavor,
  soda pop, dirt soil ground, rock stone, clothes clothing outfit, stomach belly abdomen, bathroom restroom toilet,
  machine motor engine equipment device, line string cord, circle round circular, smooth flat, full fill, shape figure,
  measure measurement inch, mile far, class course, main major, basic basically base foundation, general generally overall,
  ready prepare, happen occur, seem appear, result effect, match fit, return come_back, america american usa, percent %, dollar $,
  zero 0, one 1, two 2, three 3, four 4, five 5, six 6, seven 7, eight 8, nine 9, ten 10, sixteen 16, eighteen 18, nineteen 19,
  thousand 1000 1,000, half 1/2, first 1st, second 2nd, third 3rd, fourth 4th`
  .split(/,\s+/)
  .map((group) =>
    group
      .trim()
      .split(' ')
      .map((phrase) => phrase.replaceAll('_', ' ')),
  );
