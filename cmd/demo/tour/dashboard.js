function onAction(name, data) {
  const tasks = kv.get('tasks') ?? []
  if (name === 'finish') return kv.set('tasks', tasks.filter(({ id }) => id !== data.id))
  if (tasks.some(({ task, server }) => task === data.task && server === data.server)) throw new Error('{{template "task-exists"}}')
  kv.set('tasks', [...tasks, { id: Math.max(0, ...tasks.map(({ id }) => id)) + 1, task: data.task, server: data.server }])
}
