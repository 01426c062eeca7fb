// The word lists that decide where a caption may break. They are lower case.

export interface WordClasses {
  /** Articles, possessives, demonstratives and quantifiers. */
  determiners: Set<string>;
  prepositions: Set<string>;
  conjunctions: Set<string>;
  /** Subject pronouns, auxiliaries and negations, which read best beside their verb. */
  verbModifiers: Set<string>;
  /** Adjectives that may precede their noun. */
  leadingAdjective?: RegExp;
  /** Adjectives that may follow their noun. */
  trailingAdjective?: RegExp;
}

const toWordSet = (words: string): Set<string> => new Set(words.trim().split(/\s+/));

/** Each item of `stems` and `suffixes` is a pattern. A suffix needs three letters before it. */
const createWordPattern = (stems: string, suffixes = '(?!)', ending = ''): RegExp =>
  new RegExp(`^(?:${[...toWordSet(stems)].join('|')}|.{3,}(?:${[...toWordSet(suffixes)].join('|')}))${ending}$`);

function createWordClasses(...[determiners, prepositions, conjunctions, verbModifiers]: string[]): WordClasses {
  return {
    determiners: toWordSet(determiners),
    prepositions: toWordSet(prepositions),
    conjunctions: toWordSet(conjunctions),
    verbModifiers: toWordSet(verbModifiers),
  };
}

/** By primary language subtag. */
export const WORD_CLASSES: Record<string, WordClasses> = {
  en: {
    ...createWordClasses(
      `a an the my your his her its our their whose this these those each every some any no another other such several
       many much few both all most more less two three four five six seven eight nine ten mr mrs ms dr`,
      `of to in on at by for with from into onto about above across against along among around behind below beneath
       beside between beyond despite during inside near over per through throughout toward towards under upon via within
       without than like`,
      `and but or nor so because although though while when whenever where if unless until since after before as that
       which who whom whether`,
      `i he she we they am is are was were be been has have had do does did will would can could shall should may might
       must not don't doesn't didn't won't can't i'm we're they're you're i've we've i'll we'll`,
    ),
    leadingAdjective: createWordPattern(
      `(?:new|old|young|great|small|long|short|high|low|hard|soft|strong|weak|cold|warm|cool|dark|bright|deep|fast|slow
       clean|clear|cheap|rich|poor|quick|quiet|loud|tall|thick|full|fresh|sweet|kind|near)(?:er|est)?
       (?:larg|nic|wid|saf|clos|lat|simpl|strang|fin|hug|tru|whit|blu|rar|brav)(?:e|er|est)
       (?:happ|eas|earl|heav|bus|prett|funn|tin|angr|empt|dirt|luck|health|hungr|dr|lovel|friendl|ugl|sunn)(?:y|ier|iest)
       (?:big|hot|sad|thin|wet)(?:.er|.est)? good better best bad worse worst little own same different important
       first second third last next only main whole real right wrong left free open public private human common major
       minor single certain recent current present previous former similar popular particular regular entire extra daily
       perfect correct difficult favou?rite foreign modern ancient excellent significant independent necessary primary
       ordinary special general local total final usual equal legal normal formal deaf blind red green black yellow brown
       gr[ae]y pink purple orange golden wooden amazing interesting exciting english spanish french german chinese
       japanese british american european african asian very`,
      'ous ful less [ai]ble tive sive ical ional ural [ci]ial ntal ual tic mic fic -\\w+ed',
    ),
  },
  es: {
    ...createWordClasses(
      `el la los las lo un una unos unas mi mis tu tus su sus nuestro nuestra nuestros nuestras vuestro vuestra vuestros
       vuestras este esta estos estas ese esa esos esas aquel aquella aquellos aquellas cada algún alguna algunos algunas
       ningún ninguna otro otra otros otras mucho mucha muchos muchas poca pocos pocas todo toda todos todas varios
       varias cuyo cuya dos tres cuatro cinco seis siete ocho nueve diez sr sra dr dra don doña`,
      'a al ante bajo con contra de del desde durante en entre hacia hasta mediante para por según sin sobre tras',
      'y e o u ni pero sino aunque porque pues que si cuando mientras donde como quien quienes',
      'yo tú él ella nosotros ellos ellas no me te se le les nos os he has ha hemos han había es son era fue está están va van',
    ),
    leadingAdjective: createWordPattern(
      `gran(?:des?)? (?:buen|mal|primer|tercer)(?:[oa]s?)? (?:mejor|peor|mayor|menor)(?:es)? diferentes? importantes?
       (?:nuev|viej|pequeñ|últim|próxim|mism|propi|únic|segund|larg|alt|antigu|distint|hermos|querid|ciert)[oa]s? san muy`,
    ),
    trailingAdjective: createWordPattern(
      `(?:nuev|viej|pequeñ|buen|mal|larg|cort|alt|baj|blanc|negr|roj|amarill|sord|human|lind|bonit|antigu|distint)[oa]s?
       (?:grand|verd|fuert|libr|diferent|important|interesant|siguient)es? (?:azul|fácil|difícil|mayor|joven|real)(?:es)?`,
      '(?:os|iv|ic|ari|an|ad|id)[oa]s? (?:al|ar)es al [ai]bles? enses?',
    ),
  },
  fr: {
    ...createWordClasses(
      'le la les un une des du mon ma mes ton ta tes son sa ses notre nos votre vos leur leurs ce cet cette ces chaque',
      'à au aux de en dans par pour sur sous avec sans chez vers entre contre depuis pendant',
      'et ou mais donc car que qui quand si comme parce lorsque dont où',
      'je tu il elle on ils elles ne se me te est sont a ont',
    ),
    leadingAdjective: createWordPattern(
      'grand petit bon(?:ne)? mauvais jeune vieux vieille beau belle nouveau nouvelle premi[eè]r derni[eè]r autre très',
      undefined,
      'e?s?',
    ),
  },
  pt: createWordClasses(
    'o a os as um uma uns umas meu minha meus minhas seu sua seus suas nosso nossa este esta esse essa cada',
    'de do da dos das em no na nos nas ao à aos às por pelo pela para com sem sobre entre até desde',
    'e ou mas porque que se quando enquanto como onde',
    'eu ele ela nós eles elas não me te é são foi está tem',
  ),
  it: createWordClasses(
    'il lo la i gli le un uno una mio mia tuo tua suo sua nostro nostra questo questa quel quella ogni',
    'di a da in con su per tra fra del dello della dei delle al alla ai alle dal dalla nel nella sul sulla senza',
    'e o ma perché che se quando mentre come dove',
    'io tu lui lei noi non mi ti si ci è sono ha hanno',
  ),
  de: createWordClasses(
    `der die das den dem des ein eine einen einem einer eines mein meine meinen meinem meiner dein deine sein seine
     seinen seinem seiner ihre ihren ihrem ihrer unser unsere diese dieser dieses diesen diesem kein keine jede jeder`,
    'in im an am auf aus bei beim mit nach von vom zu zum zur für durch gegen ohne über unter vor zwischen',
    'und oder aber denn weil dass wenn als ob obwohl während',
    'ich du er wir',
  ),
  nl: createWordClasses(
    'de het een mijn jouw uw onze hun deze dit elke geen',
    'in op aan bij met naar van voor door over onder tussen zonder uit te',
    'en of maar want omdat dat als terwijl toen',
    'ik jij hij wij we',
  ),
};
