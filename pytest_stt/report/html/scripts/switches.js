// A <select data-switch="x"> shows the elements whose data-x equals its value, and hides the rest.

for (const select of document.querySelectorAll("select[data-switch]")) {
  const attribute = `data-${select.dataset.switch}`;
  select.onchange = () => {
    for (const panel of document.querySelectorAll(`[${attribute}]`)) {
      panel.hidden = panel.getAttribute(attribute) !== select.value;
    }
  };
}
