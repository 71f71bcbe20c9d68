// A lecturer's cases, or their key. Everything shown comes from the JSON input, as strings.
#let given = json(bytes(sys.inputs.at("set")))
#let teal = rgb("#0B6E75")
#let quiet = luma(70)

#set document(title: "Periolens set " + given.code)
#set page(paper: given.paper, margin: (x: 10mm, top: 10mm, bottom: 13mm), footer: {
  set text(6.5pt, fill: quiet)
  [Periolens, set #given.code. Tooth numbers: #given.numbering. The class parameters are a reconstruction from Morelli et al. 2017 and NHANES.]
})
#set text(font: given.fonts, size: 9pt, ligatures: false)

#let choice(name) = box(box(width: 2.6mm, height: 2.6mm, stroke: 0.4pt, baseline: 0.2mm) + h(1.2mm) + name)

#for (position, case) in given.at("cases", default: ()).enumerate() {
  pagebreak(weak: true)
  grid(
    columns: (1fr, auto), align: bottom,
    text(13pt, weight: "bold")[Case #(position + 1) of #given.cases.len() #h(2mm) #text(10pt, fill: teal, case.origin)],
    text(fill: quiet)[Name #box(width: 50mm, line(length: 100%, stroke: 0.4pt))],
  )
  par(case.facts.map(fact => fact + ".").join(" "))
  image(bytes(case.chart), format: "svg", width: 100%, alt: "The chart")
  text(6pt, fill: quiet, given.legend)
  for (prompt, options) in case.questions {
    block(above: 4mm, strong(prompt) + linebreak() + options.map(choice).join(h(3mm) + " "))
  }
}

#if "key" in given {
  text(13pt, weight: "bold")[Key to set #given.code]
  table(
    columns: (auto, 1.1fr, 1fr, 2.4fr), inset: 2mm, stroke: (x: none, y: 0.3pt + luma(170)),
    table.header(..("Case", "Question", "Answer", "Why").map(title => text(weight: "bold", fill: teal, title))),
    ..given.key.map(((case, prompt, answer, why)) => (case, prompt, strong(answer), why)).flatten().map(table.cell.with(breakable: false)),
  )
}
