"""Store one submission: gradebook, then notebooks and feedback, and its record last."""

from dataclasses import dataclass

from autograder.batch.grade_one import Examined
from autograder.files.hashing import file_digest
from autograder.files.writing import replace_folder, write_whole
from autograder.grading.assignment import Assignment
from autograder.marks.scoring import Scorer
from autograder.marks.timestamp_files import read_stamp
from autograder.reports.class_report import withdraw_reports
from autograder.reports.feedback import Draft, feedback_files
from autograder.store.homework import Homework
from autograder.store.records import (
    Record,
    draft_path,
    read_stored,
    write_record,
    write_stored,
)


@dataclass
class Store:
    homework: Homework
    assignment: Assignment
    scorer: Scorer

    def put(self, student: str, examined: Examined | None, earlier: Record | None) -> Record:
        """With nothing newly `examined`, bring the earlier record up to date with its marks."""
        homework, findings = self.homework, examined.findings if examined else earlier
        assert findings is not None
        record = self.scorer.score(student, findings, earlier.pages if earlier else {})
        if not examined and record == earlier and self._has_pages(record):
            self.scorer.ledger.commit()
            return record

        withdraw_reports(homework)  # If this run stops midway, no old sheet may pass for current.
        stamp = read_stamp(homework.path("submitted", student))
        autograded = homework.path("autograded", student)
        examined = Examined(record) if record.unreadable else examined
        if examined:
            # After a kill, neither a run nor a marker may take the old answer for the new one.
            if earlier:
                write_record(homework, earlier.model_copy(update={"basis": ""}))
            replace_folder(autograded, {})
        self.scorer.ledger.commit()
        if examined:
            replace_folder(autograded, examined.autograded and examined.autograded | stamp)
            write_stored(draft_path(homework, student), examined.draft)
        self._write_feedback(record, examined.draft if examined else None, stamp)
        write_record(homework, record)
        return record

    def _write_feedback(self, record: Record, draft: Draft | None, stamp: dict[str, str]) -> None:
        homework = self.homework
        draft = draft or read_stored(homework.course, draft_path(homework, record.student), Draft)
        assert draft is not None
        files = feedback_files(self.assignment, draft, record) | stamp
        # The instructor may keep files of their own there, so only our pages are replaced.
        folder = homework.path("feedback", record.student)
        ours = {*record.pages, *(f"{master.name}.html" for master in self.assignment.notebooks)}
        for page in ours - set(files):
            (folder / page).unlink(missing_ok=True)
        for file, content in files.items():
            write_whole(folder / file, content)
        record.pages = {file: file_digest(folder / file) for file in files}

    def _has_pages(self, record: Record) -> bool:
        """nbgrader's own Generate Feedback writes to the same files."""
        folder = self.homework.path("feedback", record.student)
        return record.has_feedback and all(
            (folder / file).is_file() and file_digest(folder / file) == written
            for file, written in record.pages.items()
        )
