// The visitor's desk in this browser: the server's last word on it, and the events that this does not yet include.
const IDLE_MS = 2 * 3600 * 1000;
const UNKEPT = "so closing this tab would lose it. Download your hand-in before you leave.";

function createDesk(line) {
  const desk = { parts: {}, summary: {}, active: Date.now(), saved: 0, elsewhere: false };
  const notices = createNotices(() => desk.offerFreshStart());
  const otherTabs = new BroadcastChannel(NAME);
  let [incoming, renewed, failure, trouble, frozen, asking, leaving] = [{}, new Set(), "", "", false, false, false];

  function show() {
    const { names, any, unsaved } = desk.summary;
    const when = failure || frozen ? "· not saved" : `· saved ${clock(desk.saved)}`;
    const whose = names?.trim() ? `Work of ${names}` : "Unnamed work";
    notices.show(any ? whose : "", when, failure || trouble);
    window.onbeforeunload = (failure || frozen) && unsaved && !leaving ? (event) => event.preventDefault() : null;
  }

  function fail(error) {
    const cause = error?.name === "QuotaExceededError" ? "storage is full" : "storage is blocked";
    failure = `This browser's ${cause}: your work is not being saved, ${UNKEPT}`;
  }

  function yieldToOtherTab() {
    if (desk.elsewhere || leaving || failure) return; // what could not be saved is in this tab alone
    desk.elsewhere = true;
    if (!asking) notices.ask("Your work is now open in another tab.", { "Go on in this tab": comeBack });
  }

  async function comeBack() {
    if (!desk.elsewhere || desk.opening) return;
    const before = desk.born;
    const events = await desk.open();
    if (desk.born !== before) return leave(); // the other tab started afresh
    line.greet(false, events);
  }

  // The address holds the last student's seed and clicks, so only the step stays.
  function leave() {
    leaving = true;
    show();
    const query = new URLSearchParams(location.search);
    const kept = [...query].filter(([name]) => ["lesson", "step"].includes(name));
    location.replace(kept.length ? `${location.pathname}?${new URLSearchParams(kept)}` : ROOT);
  }

  function goOn() {
    asking = false;
    desk.active = Date.now();
    notices.dismiss();
    if (desk.elsewhere) comeBack();
    else desk.save();
  }

  function askWhose() {
    asking = true;
    const names = desk.summary.names?.trim();
    const words = `This browser holds ${names ? `the work of ${names}` : "work with no names"}, saved ${clock(desk.saved)}. Is it yours?`;
    notices.ask(words, { [names ? `Go on as ${names}` : "Go on with it"]: goOn, "Start afresh": desk.offerFreshStart }, true);
  }

  desk.offerFreshStart = async () => {
    if (desk.elsewhere) await comeBack();
    const download = desk.summary.entries ? { "Download the hand-in first": () => line.post("download") } : {};
    const clear = async () => {
      leaving = true;
      line.post("forget");
      await clearStore().catch(fail);
      markKept(false);
      leave();
    };
    const words = "Starting afresh clears the answers, figures, files and settings that this browser holds.";
    notices.ask(words, { ...download, "Clear everything": clear, Cancel: asking ? askWhose : notices.dismiss }, asking);
  };

  desk.checkIdle = () => {
    if (!asking && desk.summary.any && Date.now() - desk.active > IDLE_MS) askWhose();
  };

  // Take the desk from the store, and give the events that it lacks.
  desk.open = async () => {
    desk.opening = true;
    const found = await claimStore().catch(fail);
    if (found) otherTabs.postMessage("taken");
    const { parts, summary, active, saved, born, events } = found ?? { ...desk, events: line.queue.splice(0) };
    Object.assign(desk, { parts, summary: { ...summary, names: String(summary?.names ?? "") }, born: born ?? Math.random() });
    Object.assign(desk, { active: +active || Date.now(), saved: +saved || 0, elsewhere: false, opening: false });
    asking = false;
    notices.dismiss();
    desk.checkIdle();
    show();
    return listed(events).filter((event) => typeof event?.target === "string");
  };

  // Take the server's news, and give the names of any parts that were lost on the way.
  desk.take = (news) => {
    Object.assign(incoming, news.parts);
    const all = { ...desk.parts, ...incoming };
    const missing = news.manifest.filter((name) => typeof all[name] !== "string");
    if (missing.length) return missing;
    Object.keys(incoming).forEach((name) => renewed.add(name));
    desk.changed ||= renewed.size > 0 || String(news.manifest) !== String(Object.keys(desk.parts));
    desk.parts = Object.fromEntries(news.manifest.map((name) => [name, all[name]]));
    [incoming, desk.summary, trouble, frozen] = [{}, news.summary, news.trouble || trouble, news.frozen];
    return [];
  };

  desk.save = async () => {
    if (desk.elsewhere || desk.opening || leaving || frozen) return show();
    const [fresh, saved] = [renewed, desk.changed && !asking ? Date.now() : desk.saved];
    const events = line.queue.filter((event) => !event.passing).map(({ target, payload }) => ({ target, payload }));
    [renewed, desk.changed] = [new Set(), false];
    markKept(true);
    try {
      const { summary, active, born } = desk;
      if (!(await writeStore({ summary, active, saved, born, events }, desk.parts, fresh))) return yieldToOtherTab();
      [desk.saved, failure] = [saved, ""];
    } catch (error) {
      fail(error);
    }
    show();
  };

  otherTabs.onmessage = yieldToOtherTab;
  addEventListener("focus", comeBack);
  for (const type of ["pointerdown", "keydown"]) {
    addEventListener(type, () => desk.checkIdle() || asking || (desk.active = Date.now()), true);
  }
  return desk;
}
