"""What a submission may use. docs/limits.md explains each limit."""

from pydantic import BaseModel, ConfigDict, PositiveFloat, PositiveInt

from autograder.checks.running.times import TimeLimits

MB = 2**20


class Limits(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)

    cell_seconds: PositiveFloat = TimeLimits.cell_seconds
    call_seconds: PositiveFloat = TimeLimits.call_seconds
    submission_seconds: PositiveFloat = TimeLimits.submission_seconds
    memory_mb: PositiveInt = 2048
    processes: PositiveInt = 64
    output_mb: PositiveInt = 10
    disk_mb: PositiveInt = 256
    files: PositiveInt = 5000
    notebook_mb: PositiveInt = 50
    notebook_text_mb: PositiveInt = 2
    notebook_cells: PositiveInt = 2000
    notebook_nesting: PositiveInt = 100
    handed_in_mb: PositiveInt = 200
    zip_nesting: PositiveInt = 2

    @property
    def times(self) -> TimeLimits:
        return TimeLimits(self.cell_seconds, self.call_seconds, self.submission_seconds)
