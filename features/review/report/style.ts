export const STYLE = `
body { max-width: 46rem; margin: 2rem auto; padding: 0 1rem; background: #fff; color: #20242b; font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin-bottom: .2rem; font-size: 1.7rem; line-height: 1.2; }
h2 { margin-top: 2.2rem; padding-bottom: .2rem; border-bottom: 1px solid #c9ccd2; font-size: 1.25rem; }
h3 { margin: 1.8rem 0 .3rem; font-size: 1.05rem; }
h4 { margin: 1rem 0 .2rem; font-size: .95rem; }
p, ul { margin: .4rem 0; }
table { width: 100%; margin: .6rem 0; border-collapse: collapse; }
th, td { padding: .25rem .6rem .25rem 0; border-bottom: 1px solid #e3e5e9; text-align: left; vertical-align: top; }
.figures :is(th, td):not(:first-child) { text-align: right; font-variant-numeric: tabular-nums; }
.events :is(th, td):not(:last-child) { white-space: nowrap; }
.note { padding: .5rem .8rem; border-left: 3px solid #b26a00; background: #fdf6e7; }
small, figcaption { color: #565b64; }
a { color: inherit; }
figure { margin: .8rem 0; }
pre { padding: .6rem; background: #f4f5f7; white-space: pre-wrap; }
@page { margin: 18mm; }
@media print {
  body { max-width: none; margin: 0; padding: 0; font-size: 10pt; }
  h2, h3, h4 { break-after: avoid; }
  figure, tr, li, pre { break-inside: avoid; }
  svg { max-height: 95mm; }
  a { text-decoration: none; }
}
`;
