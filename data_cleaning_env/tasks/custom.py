from data_cleaning_env.tasks.task import Task

TASKS: tuple[Task, ...] = ()
