"""The words of a grading worksheet that its columns' order does not reveal, in many languages."""

# ruff: noqa: RUF001
import re

from convgrader.classroom.tables import plain


def _words(text: str) -> frozenset[str]:
    return frozenset(plain(each) for each in text.split(","))


YES = _words(
    "yes, ja, oui, sí, sì, si, sim, да, так, tak, ano, áno, da, igen, kyllä, jah, jā, taip, já,"
    "bai, evet, bəli, ναι, ya, có, oo, ie, כן, نعم, بله, بلی, हाँ, ใช่, はい, 是, 예, 네"
)
NO = _words(
    "no, nein, non, nee, não, nej, nei, нет, ні, не, nie, ne, nē, nu, nem, ei, ez, jo, hayır, xeyr,"
    "όχι, tidak, không, hindi, na, לא, لا, خیر, نه, نہیں, नहीं, না, ไม่, ไม่ใช่, いいえ, 否, 不, 不是,"
    "아니오, 아니요, жоқ, არა, ոչ, hapana"
)
STATUS = _words(
    "status, statut, estado, estat, stato, stare, stav, stan, stanje, tila, olek, statuss, būsena,"
    "állapot, durum, статус, состояние, стан, κατάσταση, trạng thái, מצב, الحالة, وضعیت, สถานะ,"
    "ステータス, 状态, 狀態, 상태"
)
GROUP = _words(
    "group, team, gruppe, groupe, grupo, gruppo, groep, grup, grupp, grupa, grupė, skupina, ryhmä,"
    "csoport, группа, група, ομάδα, nhóm, קבוצה, مجموعة, グループ, 小组, 群组, 群組, 모둠"
)
FEEDBACK = re.compile(
    "feedback|komment|koment|comment|coment|коммент|комент|σχόλια|yorum|megjegyz|phản hồi|הערות"
    "|تعليق|コメント|评语|評語|反馈|피드백"
)
# In every language seen, "Draft (not submitted)" is the one status that ends in a bracket.
DRAFT = re.compile(r"(?i)[)\uff09]$|^draft")
# The default group, or a sentence that says why the student has no group.
NO_GROUP = re.compile(
    r"(?i)[.。]$|default|standaa?rd|défaut|defect|omissió|predef|predet|padrão|bawaan|умолчан|デフォ|默认"
)
