// Lets one checkbox tick every row of a list. "Select all" arrives after the page, with the count.

document.addEventListener("change", ({ target }) => {
  if (target.matches("#select-page, [name=all]")) {
    for (const box of document.querySelectorAll("[name=comments]")) box.checked = target.checked;
  }
  const all = document.querySelector("[name=all]");
  if (all && target.matches("#select-page, [name=comments]")) all.checked = false;
});
