// The words of a catch-all option, in lower case. A new wording is one more alternative in its language's row.

const wholly = (rows: string[]): ((text: string) => boolean) => {
  const pattern = new RegExp(`^(?:${rows.join("|")})$`);
  return (text) => pattern.test(text);
};

/** "Something else". */
export const namesTheRest = wholly([
  "others?|(?:some|any)thing (?:else|different)(?: entirely)?|some(?:where|one) else|none of (?:these|those|the above)",
  "(?:an?other|other|(?:a )?different|custom|my own) (?:answer|option|choice|response|input)|not listed|free[ -]?text",
  "(?:其他|其它)(?:选项|選項|方案|答案|想法)?|以上(?:都|皆|均)(?:不是|非)|自定义(?:输入|答案)",
  "その他|それ以外|上記以外|기타|그 ?외",
  "otr[oa]s?|otra (?:cosa|opción|respuesta)|algo (?:más|distinto|diferente)|ninguna de las anteriores",
  "outr[oa]s?|outra (?:coisa|opção|resposta)|nenhuma das anteriores",
  "autres?|autre (?:chose|option|réponse)|aucune de ces (?:options|réponses)",
  "sonstiges?|anderes?|etwas anderes|andere (?:option|antwort)|nichts davon",
  "altr[oa]|qualcos'altro|anders|iets anders|overig|annat|annet|andet|muu|inne|coś innego|jiné|diğer|başka",
  "друго[ей]|ино[ей]|(?:другой|свой) вариант|что-то (?:другое|ещё|еще)|інше|інший варіант",
  "khác|lainnya|อื่น ?ๆ|अन्य|कुछ और|أخرى|غير ذلك|אחר",
]);

/** "Please specify". */
export const asksToSayWhat = wholly([
  "(?:please |i'll |i will |let me )?(?:specify|describe|explain|type)(?: it| it in| below| in (?:the |a )?notes?)",
  "(?:please |i'll |i will |let me )(?:specify|describe|explain|type)|specify|(?:type|write|enter) (?:your|my) own",
  "[请請](?:说明|說明|注明|註明|填写|填寫|输入|輸入|描述)|自由(?:記述|入力)|(?:入力|記入)してください|직접 ?입력",
  "(?:por favor,? )?(?:especifique|especificar|especifica)|(?:veuillez |à |merci de )préciser|précisez",
  "bitte (?:angeben|beschreiben)|specificare|(?:укажите|уточните)(?:,? пожалуйста)?",
]);
