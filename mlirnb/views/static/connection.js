// One view's line to the kernel: it pairs answers with questions, and notices silence and loss.

const PATIENCE = 2000;

// `onAnswer` gets each answer and what was passed to `ask` with its question. Other views of the widget ask too.
function connect(model, { onAnswer, onSilence, onLoss }) {
  const viewId = Math.random();
  const waiting = new Map();
  let asked = 0;
  let hasHeard = false;
  let timer;

  const ask = (message, context) => {
    const id = `${viewId}:${++asked}`;
    waiting.set(id, context);
    clearTimeout(timer);
    timer = setTimeout(hasHeard ? onSilence : listenDirectly, PATIENCE);
    try {
      model.send({ ...message, id });
    } catch {
      onLoss();
    }
  };

  const receive = (answer) => {
    hasHeard = true;
    const context = waiting.get(answer.id);
    // Answers come in order, so the questions before this one will never be answered.
    if (waiting.has(answer.id)) {
      for (const id of waiting.keys()) {
        waiting.delete(id);
        if (id === answer.id) break;
      }
    }
    if (!waiting.size) clearTimeout(timer);
    onAnswer(answer, context);
  };

  // If this script took over two seconds to load, anywidget drops all that the kernel ever sends to the widget.
  const listenDirectly = async () => {
    const widget = await model.widget_manager.get_model(model.get("own_id"));
    widget?.comm?.on_msg(({ content: { data } }) => {
      if (data.method === "custom") widget.trigger("msg:custom", data.content);
    });
    if (!hasHeard) model.send({ action: "open", id: [...waiting.keys()].at(-1) });
  };

  const kernel = model.widget_manager?.kernel;
  model.on("msg:custom", receive);
  model.on("comm_live_update", onLoss); // a restart
  kernel?.disposed?.connect(onLoss); // a shutdown, or a change of kernel
  const close = () => {
    clearTimeout(timer);
    model.off("msg:custom", receive);
    model.off("comm_live_update", onLoss);
    kernel?.disposed?.disconnect(onLoss);
  };
  return { ask, close, isWaiting: () => waiting.size > 0 };
}
