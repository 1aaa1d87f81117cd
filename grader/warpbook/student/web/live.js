// Keeps a served page up to date with the checker. The server writes all the HTML.
{
  const POLL_MILLISECONDS = 300;
  const { exercise, check } = document.querySelector("main").dataset;
  const page = location.pathname.split("/").at(-1);
  const [work, verdict, hints] = ["work", "verdict", "hints"].map((id) => document.getElementById(id));
  const post = (action) => fetch(action, { method: "POST" });
  let [seenCheck, seenVersion] = [Number(check), ""];

  function show(state) {
    const isNew = state.check !== seenCheck;
    [seenCheck, seenVersion] = [state.check, state.version];
    // A save leads to its own exercise, and outdates a replay or a profile.
    if (isNew && state.bySave && !(work && state.exercise === exercise)) {
      const shown = state.exercise === exercise && document.querySelector("[name=case]")?.value;
      location.assign(`../${state.exercise}/${page}${shown ? `?${new URLSearchParams({ was: shown })}` : ""}`);
      return;
    }
    const words = work || state.exercise === exercise ? state.verdict : "";
    if (verdict.textContent !== words) verdict.textContent = words;
    verdict.className = state.status;
    if (!work) return;
    if (isNew) hints.replaceChildren();
    work.innerHTML = state.html;
  }

  async function poll() {
    try {
      const answer = await fetch(`state?${new URLSearchParams({ seen: seenVersion })}`);
      if (answer.status !== 204) show(await answer.json());
    } catch {
      seenVersion = "";
      verdict.textContent = "The server is gone. Run warpbook serve again, and open its new address.";
    }
    setTimeout(poll, POLL_MILLISECONDS);
  }

  if (work) {
    document.getElementById("check").addEventListener("click", () => post("check"));
    document.getElementById("hint").addEventListener("click", async () => {
      hints.innerHTML = await (await post("hint")).text();
    });
    post("open").finally(poll);
  } else {
    poll();
  }
}
