// What is wrong with the page that is open.
() => {
  const isDrawn = (mark) => { const box = mark.getBoundingClientRect(); return box.width + box.height > 0 };
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const isNamed = (each) => each.labels?.length || each.ariaLabel || each.hasAttribute("aria-labelledby");
  const ids = [...document.querySelectorAll("[id]")].map((each) => each.id);
  return [
    ...shown(".chart").filter((chart) => ![...chart.querySelectorAll(".mark")].some(isDrawn) || /NaN|"nan/.test(chart.innerHTML))
      .map((chart) => `an empty chart: ${chart.ariaLabel}`),
    ...shown("img").filter((each) => each.complete && !each.naturalWidth).map((each) => `no picture: ${each.src}`),
    ...shown("input, select, textarea").filter((each) => !isNamed(each)).map((each) => `no label: ${each.name}`),
    ...ids.filter((id, at) => ids.indexOf(id) < at).map((id) => `one id twice: ${id}`),
    ...(document.querySelector("h1") ? [] : ["no heading"]),
    ...(document.documentElement.scrollWidth > innerWidth ? ["wider than the window"] : []),
  ];
}
