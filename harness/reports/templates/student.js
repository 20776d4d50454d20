for (const stepper of document.querySelectorAll(".stepper")) {
  const steps = [...stepper.querySelectorAll(".steps > li")];
  const slider = stepper.querySelector("input");
  const [back, next] = stepper.querySelectorAll("button");
  const show = (wanted) => {
    const at = Math.max(0, Math.min(steps.length - 1, wanted));
    steps.forEach((step, index) => step.classList.toggle("now", index === at));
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
  show(0);
}
