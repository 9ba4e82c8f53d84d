"""What the executors can do, as plain code. Their definition files say who may call what."""

from vita_pipeline.coach.agents.executors.device_plans import plan_tools
from vita_pipeline.coach.agents.executors.documentation import documentation_tools
from vita_pipeline.coach.agents.executors.platform_records import record_tools
from vita_pipeline.coach.agents.executors.reports import report_tools
from vita_pipeline.coach.agents.executors.tracker import tracker_tools
from vita_pipeline.coach.agents.run import Run
from vita_pipeline.llm.loop import Tool


def executor_tools(run: Run) -> list[Tool]:
    makers = plan_tools, record_tools, report_tools, tracker_tools, documentation_tools
    return [tool for make in makers for tool in make(run)]
