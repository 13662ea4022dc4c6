# The English that the local planner shares between recipes. docs/tools.md explains the patterns.

# <name> in a pattern stands for one of these.
classes:
  versus: 'versus|vs\.?|against|compared (with|to)|relative to|in comparison (with|to)|than( in| at)?|over the'
  the: '((the|my|our|each|their|all) )?'
  be: 'is|are|as|(should|must|to) be|serves as'
  role: 'reference|comparator|baseline (group|level|condition|hazard)'
  of: '((cut-?off|threshold|level|value|score) )?((of|at|is|below|under|less than|<=?|≤|=|:) )*'
  at_least: '((cut-?off|threshold) )?((of|at least|above|over|greater than|more than|>=?|≥|=) )*'
  adjust_for: '(adjust|correct|control|account)(s|ing|ed|ling|led|ment|ion)? for'
  reference: 'ref(erence)?|baseline|comparator|(vehicle |negative )?control'
  survival: 'surviv\w+|mortality|(?-i:OS|PFS|DFS|RFS)|die|died|alive at|live longer|time to \w+|prognos\w+|hazard'
  figure: 'plots?|figures?|graphs?|charts?|draw|visuali[sz]e'
  control: >-
    controls?|ctrl|ctl|untreated|unstimulated|uninfected|wt|wild.?type|mock|vehicle|dmso|placebo|normal|healthy|sham|baseline|scrambled?|pre|before|never|chow|parental|non.?smokers?
  event: >-
    dead|died|dies|deaths?|deceased|events?|relapsed?|recurrence|recurred|progress(ed|ion)|failed|failure
  no_event: 'cens(or(ed|ing)?)?|alive|living|surviv(ed|or|es)|lost|no|not|without|free|none|never|still|working|functioning'
  variants: 'variants?|snps?|snvs?|indels?|mutations?|polymorphisms?|calls'
  variant_calling: >-
    (call|find|identify|detect|discover)(ing)? ~ <variants>|joint(ly)?.call|(variant|snp|genotype) calling|genotype (the|these|them|all|my|each)|how many <variants>|vcf|(which|what) <variants>
  differential: >-
    differential(ly)? (gene )?express(ion|ed)( analysis)?|(py)?deseq2?|degs?|(?-i:DE)( genes| analysis)?|(genes|transcripts) ~ (changes?|changed|differs?|responds?|go (up|down)|(up|down).?regulated|different|induced|repressed|affected|altered|dysregulated|changed|higher|lower)|(up|down).?regulated genes|compare (gene )?expression

# Words that mean the same level or column.
synonyms:
  - [sex, gender, sexes, genders]
  - [female, females, women, woman, F]
  - [male, males, men, man, M]
  - [WT, wild type, wildtype]
  - [KO, knockout, knock out, knockouts]
  - [KD, knockdown, knock down]
  - [control, controls, ctrl, ctl]
  - [OS, overall survival]
  - [PFS, progression-free survival, time to progression]
  - [DFS, disease-free survival]
  - [RFS, relapse-free survival, recurrence-free survival]
  - [DSS, disease-specific survival]
  - [tumour, tumor, tumours, tumors]

# A column whose name starts with one of these, such as age_dx, may be called by that word alone.
column_words: [age, sex, gender, weight, height, stage, grade, dose, smoking, treatment, batch]

numbers: {one: 1, two: 2, three: 3, four: 4, five: 5, six: 6, seven: 7, eight: 8, nine: 9, ten: 10, twelve: 12, fifteen: 15, eighteen: 18,
  twenty: 20, thirty: 30, forty: 40, fifty: 50, hundred: 100}

# A clause that matches `statement` and not `request` only describes the data.
statement: >-
  is|are|was|were|has|have|had|holds?|contains?|says|lists|gives|shows|records|describes|comes?|splits|separates|tells|did|took|got|sent|means|marks|(we|i|they) ~ \w{3,}ed|knocked|i've|attach(ed)?|made|sits?|lives?
request: >-
  please|wants?|wanted|needs?|needed|like|should|must|ought|wonder(ing)?|interested|curious|hop(e|ing)|aim|goal|question|let's|(can|could|would|will) you|be sure|make sure|has to|have to
# A clause that starts with one of these is a request, and one in a list ends the list.
verbs: >-
  align|analy[sz]e|annotate|assess|build|calculate|call|check|cluster|compare|compute|count|create|determine|do|does|draw|estimate|evaluate|filter|find|fit|generate|give|identify|include|investigate|list|look|make|map|model|output|perform|plot|print|produce|provide|quantify|report|return|run|save|see|show|summari[sz]e|take|tell|test|treat|trim|use|visuali[sz]e|write|what|which|who|how|whether|is|are|i|we

negation: "not|no|never|neither|nor|none|without|except|\\w+n't|cannot|instead of|rather than|other than|unless|used to|previously|last time"

# Left unread, these would change what is analysed, so the planner asks.
restriction: >-
  only|just the|exclud\w+|omit\w*|drop\w*|remov\w+|discard\w*|ignor\w+|skip\w*|(leav\w+|left) ~ out|restrict\w*|limit(ed)? to|subsets?|subgroups?|among|amongst|within|separately|stratif\w+|<adjust_for>|into account|effects? ~ (differs?|var(y|ies)|changes?)|depend\w*|modif\w+|(in|for) (the )?(patients|those|people|subjects|mice|samples|cases) (with|who|that|on)|truncat\w+|(progression|relapse|disease|recurrence|event).(free|specific)|(?-i:OS|PFS|DFS|RFS|DSS)|covariates?|confound\w+|interactions?|weighted|thresholds?|cut.?offs?|older|younger|outliers?|swapped|mislabell?ed|contaminat\w+|transform\w*|log(2|10|s|ged|arithm\w*)?|squared|quadratic|splines?|dichotomi[sz]\w+|tertiles?|quartiles?|high(er)? (and|or|vs\.?|versus) low(er)?|normali[sz]\w+|imput\w+|bootstrap\w*|permutations?|bonferroni|holm|nested|clustered|random effects?|reversed|inverted|backwards|other way (a)?round|opposite|wrong|mistakes?|errors?|actually|(sentinel|placeholder|missing) (values?|codes?)|(means?|is|are|for|as) (missing|unknown)

anaphor: 'that|this|it|these|those|them|both'

# Words that say nothing about which analysis is meant.
filler: >-
  a about according across after again all along also am an analyse analysis analyze and any anything are as assess at based be
  been being between both but by calculate called can carry case cases check cohort column columns compute could create csv data
  dataset determine did do does done each estimate evaluate every everything exactly factor file files finally find first fit folder for
  from full generate get give given go had has have hello help here hi how i i'd i'm i've id if in include including into investigate is it it's
  its just kindly know level levels like list look make many me much my named need next now of on one ones or our out output overall
  patient patients people per perform person persons please plus print produce provide report result results return row rows run
  s sample samples save score scores see sheet should show so some status study subject subjects summarise summarize summary table
  tables take tell test tests thank thanks that that's the their them then there these they this those to together too tsv us use used
  using usual value values variable variables via want was way we we'd well were what what's when where whether which who whole will with
  would write you your able above advance appreciate appreciated attached available boss colleague collaborator could currently
  everyone experiment export further good got great he her his input inputs interested kind lab manuscript maybe more nice ok okay paper
  pi possible project question quick quickly really right she simple simply standard sure supervisor there's thesis thing think try
  trial understand useful very wants whatever wondering work lot mouse mice rat rats animal animals human humans plant plants
  participants individual individuals fed while spreadsheet poster treat draw fine send either taking controls
