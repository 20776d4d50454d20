// In a trace, the step's line stands out in the listing, which scrolls to keep it in view.
function pointAtLine(stepper, step) {
  const box = stepper.querySelector(".traced");
  const excerpt = box?.children[step.dataset.file];
  box?.querySelector(".running")?.classList.remove("running");
  const line = excerpt?.querySelector(".listing").children[step.dataset.line - excerpt.dataset.before - 1];
  if (!line) return;
  line.classList.add("running");
  const top = line.getBoundingClientRect().top - box.getBoundingClientRect().top;
  if (top < 0 || top + line.offsetHeight > box.clientHeight) box.scrollTop += top - box.clientHeight / 2;
}

for (const stepper of document.querySelectorAll(".stepper")) {
  const steps = [...stepper.querySelectorAll(".steps > li")];
  const slider = stepper.querySelector("input");
  const [back, next] = stepper.querySelectorAll("button");
  const show = (wanted) => {
    const at = Math.max(0, Math.min(steps.length - 1, wanted));
    steps.forEach((step, index) => step.classList.toggle("now", index === at));
    pointAtLine(stepper, steps[at]);
    slider.value = at;
    back.ariaDisabled = at === 0;
    next.ariaDisabled = at === steps.length - 1;
  };
  slider.oninput = () => show(slider.valueAsNumber);
  back.onclick = () => show(slider.valueAsNumber - 1);
  next.onclick = () => show(slider.valueAsNumber + 1);
  stepper.onkeydown = (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (by && event.target !== slider) show(slider.valueAsNumber + by);
  };
  // On Back, a browser may put the slider where it was, after this script has run.
  addEventListener("pageshow", () => show(slider.valueAsNumber));
  show(slider.valueAsNumber);
}
