// What covers the canvas while the program loads, and if it can't go on.

const cover = document.getElementById("cover");
const bar = cover.querySelector("progress");
let hasFailed = false;

export function showProgress(fraction, words) {
  bar.value = fraction;
  cover.querySelector("p").textContent = words;
}

export function uncover() {
  cover.hidden = !hasFailed;
}

// The first failure is the cause of any others.
export function showFailure(words, detail = "") {
  if (hasFailed) return;
  hasFailed = bar.hidden = true;
  cover.hidden = false;
  cover.querySelector("p").textContent = words;
  cover.querySelector("small").textContent = detail;
}
