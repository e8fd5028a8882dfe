// The unit sheets. Every text comes from sheets.py as a string, which typst never reads as markup.
#let data = json(bytes(sys.inputs.data))
#let labels = data.labels

#let line-height = 4.9mm
#let label-width = 16mm
#let total-width = 20mm
#let changes-width = 40mm
#let gap = 2.5mm
#let thin = 0.35pt + luma(70)
#let thick = 0.9pt + black
#let shade = luma(236)

// Made smaller if need be, so that it stays within a width.
#let fit(width, body) = context {
  let factor = calc.min(1, width / calc.max(measure(body).width, 1pt))
  if factor == 1 { body } else { box(scale(factor * 100%, reflow: true, box(width: measure(body).width + 1pt, body))) }
}

// Text that may break anywhere in a word too long for a line.
#let wrapped(words) = words.replace(regex("\S{24,}"), found => found.text.clusters().join("\u{200b}"))

// A stand-in's star hangs beside its number, so that the digits of a column line up.
#let starred(value) = if value.ends-with("*") { value.slice(0, -1) + box(width: 0pt, align(left, "*")) } else { value }

#let tick-box(ticked) = box(width: 2.7mm, height: 2.7mm, stroke: 0.5pt, fill: white, if ticked {
  place(top + left, line(start: (0%, 0%), end: (100%, 100%), stroke: 0.9pt))
  place(top + left, line(start: (0%, 100%), end: (100%, 0%), stroke: 0.9pt))
})

#let wound-boxes(ticked) = grid(
  columns: calc.min(data.boxes, 2),
  gutter: 0.7mm,
  ..range(data.boxes).map(index => tick-box(index < ticked)),
)

#let hatching = tiling(size: (4pt, 4pt), {
  for shift in (-4pt, 0pt, 4pt) {
    place(line(start: (shift - 1pt, 5pt), end: (shift + 5pt, -1pt), stroke: 0.35pt + luma(150)))
  }
})

#let total-cell(total) = table.cell(inset: (x: 1.2mm), grid(
  columns: (1fr, auto),
  align: (left + horizon, right + horizon),
  fit(10.5mm, text(7pt, total.sum)), fit(6.5mm, text(11pt, strong(total.value))),
))

#let id-width(figure) = measure(text(8pt, strong(figure.id))).width
#let too-wide(figure, column) = id-width(figure) > column - 0.8mm

// Worked out here, since measuring a whole table costs typst as much as laying it out.
#let row-heights(figures, column) = {
  let turned = figures.filter(figure => too-wide(figure, column)).map(figure => id-width(figure) + 2.8mm)
  (calc.max(line-height + 1mm, ..turned), ..(line-height,) * 9, calc.ceil(data.boxes / 2) * 3.4mm + 1.3mm, line-height)
}

// Rows 0 to 11: ID, type, weapon, fc, fm, fl, FC, FM, FL, morale, wounds, dispersed.
#let band(figures, totals, column) = {
  let id(figure) = {
    let name = strong(if figure.casualty { strike(figure.id) } else { figure.id })
    if too-wide(figure, column) {
      table.cell(align: center + bottom, inset: (y: 1.2mm), rotate(-90deg, reflow: true, box(
        width: id-width(figure) + 1pt,
        text(8pt, name),
      )))
    } else { table.cell(align: center + bottom, inset: (y: 1.8mm), fit(column - 0.8mm, name)) }
  }
  let value(row, figure) = {
    let shown = starred(figure.values.at(row))
    if row in (5, 6, 7) {
      shown = if figure.casualty { strike(shown) } else if figure.dispersed { "(" + shown + ")" } else { strong(shown) }
    }
    if row == 1 { fit(column - 0.8mm, text(7pt, shown)) } else { shown }
  }
  let label(name) = table.cell(align: left + horizon, inset: (x: 1.2mm), fit(label-width - 2.4mm, text(8.5pt, name)))
  let last(row) = if totals == none { () } else if row == 0 {
    (table.cell(rowspan: 6, align: center + bottom, inset: (y: 1.5mm), strong(labels.total)),)
  } else if row in range(6, 10) { (total-cell(totals.at(row - 6)),) } else if row == 10 {
    (table.cell(rowspan: 2)[],)
  } else { () }

  table(
    columns: (label-width, ..(column,) * figures.len(), ..if totals != none { (total-width,) }),
    rows: row-heights(figures, column),
    align: center + horizon,
    inset: 0pt,
    stroke: thin,
    fill: (x, y) => if x in range(1, figures.len() + 1) and figures.at(x - 1).casualty { hatching } else if y in (6, 7, 8) {
      shade
    },
    ..(0, 1, 3, 6, 9, 10, 12).map(y => table.hline(y: y, stroke: thick, end: if y in (1, 3) { figures.len() + 1 })),
    ..(0, 1, figures.len() + 1, ..if totals != none { (figures.len() + 2,) }).map(x => table.vline(x: x, stroke: thick)),
    label(strong("ID")), ..figures.map(id), ..last(0),
    ..for (row, name) in data.rows.enumerate() {
      (label(if row in (5, 6, 7) { strong(name) } else { name }), ..figures.map(value.with(row)), ..last(row + 1))
    },
    label(labels.wounds + data.boxes_mark),
    ..figures.map(figure => wound-boxes(figure.wounds)),
    ..last(10),
    label(labels.dispersed),
    ..figures.map(figure => circle(radius: 1.25mm, stroke: 0.5pt, fill: if figure.dispersed { black } else { white })),
  )
}

#let change-names = (labels.turn, "FC", "FM", "FL", labels.morale)
#let change-lines(unit) = unit.changes + (("",) * 5,) * (data.change_lines - unit.changes.len())

#let changes-beside(unit, width, height) = table(
  columns: (width / 5,) * 5,
  rows: (line-height + 1mm, line-height, ..((height - 2 * line-height - 1mm) / data.change_lines,) * data.change_lines),
  align: center + horizon,
  inset: 0pt,
  stroke: thin,
  fill: (x, y) => if y == 1 { shade },
  ..(0, 1, 2, data.change_lines + 2).map(y => table.hline(y: y, stroke: thick)),
  ..(0, 5).map(x => table.vline(x: x, stroke: thick)),
  table.cell(colspan: 5, strong(labels.changes)),
  ..change-names.map(name => fit(width / 5 - 0.6mm, text(7.5pt, name))),
  ..change-lines(unit).flatten().map(value => if value != "" { fit(width / 5 - 0.6mm, value) }),
)

#let changes-below(unit) = table(
  columns: (6mm, label-width, ..(1fr,) * data.change_lines),
  rows: line-height,
  align: center + horizon,
  inset: 0pt,
  stroke: thin,
  fill: (x, y) => if x == 1 { shade },
  ..(0, 5).map(y => table.hline(y: y, stroke: thick)),
  ..(0, 1, 2, data.change_lines + 2).map(x => table.vline(x: x, stroke: thick)),
  table.cell(rowspan: 5, rotate(-90deg, reflow: true, strong(labels.changes))),
  ..for (row, name) in change-names.enumerate() {
    (text(8.5pt, name), ..change-lines(unit).map(values => values.at(row)))
  },
)

#let heading-of(unit) = {
  let value(name, shown, room) = (
    text(8.5pt, name) + h(1.2mm) + if shown == "" { box(width: room, stroke: (bottom: thin)) } else { text(13pt, strong(shown)) }
  )
  let title = if unit.title == "" { box(width: 60mm, height: 3mm, stroke: (bottom: thin)) } else {
    heading(text(if unit.title.len() > 60 { 10pt } else { 13pt }, wrapped(unit.title)))
  }
  grid(
    columns: (1fr, auto),
    column-gutter: 5mm,
    align: bottom,
    title + h(3mm) + text(9pt, emph(wrapped(unit.about))),
    value(labels.fire, unit.fire, 20mm) + h(4mm) + value(labels.morale, unit.morale, 9mm),
  )
}

#let sheet(unit, width, tallest) = context {
  let count = unit.bands.first().len()
  let beside = unit.bands.len() == 1 and count <= 12
  let room = width - label-width - total-width - if beside { changes-width + gap } else { 0mm }
  let column = calc.min(room / count, 20mm)
  let bands = unit.bands.enumerate().map(((index, figures)) => {
    band(figures, if index == unit.bands.len() - 1 { unit.totals }, column)
  })
  let body = if beside {
    let height = row-heights(unit.bands.first(), column).sum()
    grid(columns: 2, column-gutter: gap, bands.first(), changes-beside(unit, changes-width + room - count * column, height))
  } else { stack(spacing: 2mm, ..bands, changes-below(unit)) }
  let (head, notes) = (heading-of(unit), text(7.5pt, wrapped(unit.notes.join(" ", default: ""))))
  let whole = stack(spacing: 1.8mm, head, body, notes)

  // A unit is never cut: one that is taller than the page is scaled down to it.
  let height = if unit.bands.len() == 1 and unit.notes.map(str.len).sum(default: 0) <= 1000 { 0mm } else {
    let tables = unit.bands.map(figures => row-heights(figures, column).sum()).sum()
    let below = if beside { 0mm } else { 2mm * unit.bands.len() + 5 * line-height }
    tables + below + (head, notes).map(part => measure(part, width: width).height + 1.8mm).sum()
  }
  if height <= 0.99 * tallest { block(breakable: false, width: width, whole) } else {
    let scaled = scale(99% * (tallest / height), origin: top + left, block(width: width, height: height + 1mm, whole))
    block(breakable: false, height: 0.99 * tallest, place(scaled))
  }
}

#set document(title: if data.title == "" { labels.sheet } else { data.title })
#set text(font: "Libertinus Serif", size: 9.5pt, lang: data.language, number-width: "tabular", ligatures: false)
#set par(leading: 0.45em)
#show heading: it => it.body
#set page(
  paper: data.paper,
  margin: (x: 11mm, top: 16mm, bottom: 18mm),
  header-ascent: 4.5mm,
  footer-descent: 2mm,
  header: text(8.5pt, grid(
    columns: (auto, 1fr, auto),
    column-gutter: 3mm,
    align: bottom,
    smallcaps("CeM · " + labels.sheet),
    align(center, emph(data.header)),
    data.stage + context if counter(page).final().first() > 1 { " · " + counter(page).display("1/1", both: true) },
  )),
  footer: text(7.5pt, data.footer.join(" ")),
)

#for unit in data.units {
  layout(size => sheet(unit, size.width, size.height))
  v(5.5mm, weak: true)
}

#if "picture" in data {
  page(footer: none, align(center + top, image(bytes(data.picture), format: "svg", width: 100%, height: 100%, fit: "contain")))
}
