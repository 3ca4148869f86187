// Lets one checkbox tick every row of a list.

const boxes = document.querySelectorAll("[name=comments]");
const all = document.querySelector("[name=all]");
const tickAll = ({ target }) => boxes.forEach((box) => (box.checked = target.checked));

document.getElementById("select-page")?.addEventListener("change", tickAll);
all?.addEventListener("change", tickAll);
boxes.forEach((box) => box.addEventListener("change", () => all && (all.checked = false)));
