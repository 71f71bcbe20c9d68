// The printed visit. Everything shown comes from the JSON input, as strings and never as markup.
#let visit = json(bytes(sys.inputs.visit))
#let teal = rgb("#0B6E75")
#let quiet = luma(70)

#set document(title: "Periodontal chart")
#set page(paper: visit.paper, margin: (x: 10mm, top: 9mm, bottom: 12mm), footer-descent: 25%, footer: {
  set text(6pt, fill: quiet)
  [Periolens is decision support, not a certified medical device. A class describes a pattern and is not a diagnosis. Class model: #visit.model.]
})
#set text(font: visit.fonts, size: 7.5pt, ligatures: false)
#set smartquote(enabled: false)
#set par(leading: 0.42em, spacing: 0.75em)

// Each part is in a box of its own, or a right-to-left name would turn the numbers beside it round.
#let dotted(parts) = parts.filter(part => part != "").map(box).join(" · ")

// The rows do not share columns, or a long signature would squeeze the name.
#let heading-line(title, size) = {
  grid(
    columns: (1fr, auto), column-gutter: 6mm, align: (left + bottom, right + bottom),
    text(size, weight: "bold", if visit.who == () { "Unnamed chart" } else { dotted(visit.who) }),
    text(9pt, weight: "bold", fill: teal)[#title · #visit.visit],
  )
  text(fill: quiet)[#dotted((visit.simulated, visit.details)) #h(6mm) #h(1fr) #box(visit.signature)]
}

#let section((title, entries)) = block(below: 1.3em, breakable: false, {
  block(width: 100%, below: 0.6em, inset: (bottom: 0.35em), stroke: (bottom: 0.4pt + teal),
    text(weight: "bold", fill: teal, title))
  // A long word in a note, such as a link, would run into the next column.
  show regex("[!-~]{25}"): word => word + sym.zws
  for (lead, words) in entries {
    par(if lead == "" { words } else { strong(lead) + " " + words })
  }
})

// A full mouth with much to say is set smaller, and so never runs to a second page.
#let one-page(body) = layout(page => {
  let fits(zoom) = measure(body(zoom), width: page.width / zoom).height * zoom <= page.height
  let zoom = range(100, 9, step: -3).map(percent => percent / 100).find(fits)
  scale(zoom * 100%, origin: top + left, reflow: true,
    block(width: page.width / zoom, breakable: false, body(zoom)))
})

#one-page(zoom => {
  heading-line("Periodontal chart", 13pt)
  align(center, image(bytes(visit.chart), format: "svg", width: 100% * calc.min(1, zoom * 1.1), alt: "The chart"))
  text(6pt, fill: quiet, visit.key)
  block(above: 2.5mm, below: 3mm, fill: luma(240), radius: 1mm, inset: 1.8mm, grid(
    columns: visit.measures.map(_ => 1fr), row-gutter: 1.3mm, align: center,
    ..visit.measures.map(line => text(9.5pt, weight: "bold", line.value)),
    ..visit.measures.map(line => text(fill: quiet, line.label)),
    grid.cell(colspan: visit.measures.len())[These totals leave out third molars and implants. The inflamed area (PISA) is estimated from the depths.],
  ))
  let filled = visit.columns.filter(column => column != ())
  grid(columns: filled.map(_ => 1fr), column-gutter: 4.5mm, ..filled.map(column => column.map(section).join()))
})

#if visit.patient != false {
  set page(margin: (x: 18mm, top: 18mm, bottom: 14mm), footer: text(8pt, fill: quiet)[Your dentist or hygienist will talk this through with you.])
  set text(11pt)
  set par(leading: 0.55em, spacing: 0.95em)
  one-page(_ => {
    block(text(20pt, weight: "bold", fill: teal)[Your gums and teeth])
    for line in (visit.who, (visit.date, visit.simulated)) { block(dotted(line)) }
    image(bytes(visit.patient.picture), format: "svg", width: 100%, alt: "Your teeth")
    block(below: 2em, text(9pt, fill: quiet)[
      Your right is on the left. The number is the deepest gap between gum and tooth. Shaded roots
      have a pocket of 4 or 5 mm, and dark ones of 6 mm or more. A tooth with no number was not measured.
      Dotted teeth are missing or were not checked. Grey ones are crowned or artificial.
    ])
    visit.patient.sections.map(section).join()
  })
}
