BEGIN TRANSACTION;
CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL);
INSERT INTO "alembic_version" VALUES('e43177bfe90b');
CREATE TABLE assignment (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	duedate DATETIME, 
	course_id VARCHAR(128) NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (name), 
	FOREIGN KEY(course_id) REFERENCES course (id)
);
INSERT INTO "assignment" VALUES('81b785656c714b06b0d10baaa8ac979c','sums',NULL,'sums-course');
CREATE TABLE base_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	notebook_id VARCHAR(32) NOT NULL, 
	type VARCHAR(50), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id, type), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "base_cell" VALUES('9328018229cf42ffa5f7364904812a52','moving_sum','08477adaaf244acca94c1197b6e27c85','GradeCell');
INSERT INTO "base_cell" VALUES('992a459b445a4812a3298b080f8e1d4a','written-question','08477adaaf244acca94c1197b6e27c85','GradeCell');
INSERT INTO "base_cell" VALUES('d4002a9c7d584fce82f58c0ba37d25d6','moving_sum-answer','08477adaaf244acca94c1197b6e27c85','SolutionCell');
INSERT INTO "base_cell" VALUES('4db0ccf1da37449e930a8ff1622ab6c9','written-question','08477adaaf244acca94c1197b6e27c85','SolutionCell');
CREATE TABLE comment (
	id VARCHAR(32) NOT NULL, 
	notebook_id VARCHAR(32), 
	cell_id VARCHAR(32), 
	auto_comment TEXT, 
	manual_comment TEXT, 
	PRIMARY KEY (id), 
	UNIQUE (cell_id, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES submitted_notebook (id), 
	FOREIGN KEY(cell_id) REFERENCES base_cell (id)
);
INSERT INTO "comment" VALUES('08c7e208d73b4b02ad3b1586673c7dec','ca097e16307f4b76b49a978ad805867b','d4002a9c7d584fce82f58c0ba37d25d6',NULL,NULL);
INSERT INTO "comment" VALUES('7dc46a2b28ee40458f14274b01653f24','ca097e16307f4b76b49a978ad805867b','4db0ccf1da37449e930a8ff1622ab6c9',NULL,'Say why.');
INSERT INTO "comment" VALUES('8440bf0ae9674818891209069f7af901','106562da1b7c401980c8efc34f8cce52','d4002a9c7d584fce82f58c0ba37d25d6',NULL,NULL);
INSERT INTO "comment" VALUES('7b203e9b38094c94ac45367a1d4f7270','106562da1b7c401980c8efc34f8cce52','4db0ccf1da37449e930a8ff1622ab6c9','No response.',NULL);
INSERT INTO "comment" VALUES('98f2e77508fd4689be19dd5aae5775fc','b72a93bc64894477b9371c3455fd9f65','d4002a9c7d584fce82f58c0ba37d25d6',NULL,NULL);
INSERT INTO "comment" VALUES('a794a203ada04f13ad75f2d4a78de32d','b72a93bc64894477b9371c3455fd9f65','4db0ccf1da37449e930a8ff1622ab6c9',NULL,NULL);
INSERT INTO "comment" VALUES('baa4a67acb1047469cbee4f49331d98e','e38c4d9988494afbaddef2d12f4aef64','d4002a9c7d584fce82f58c0ba37d25d6',NULL,NULL);
INSERT INTO "comment" VALUES('f52e9966b4f24a608cd5aaa4b7e0e553','e38c4d9988494afbaddef2d12f4aef64','4db0ccf1da37449e930a8ff1622ab6c9','No response.',NULL);
CREATE TABLE course (
	id VARCHAR(128) NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (id)
);
INSERT INTO "course" VALUES('sums-course');
INSERT INTO "course" VALUES('default_course');
CREATE TABLE grade (
	id VARCHAR(32) NOT NULL, 
	notebook_id VARCHAR(32), 
	cell_id VARCHAR(32), 
	auto_score FLOAT, 
	manual_score FLOAT, 
	extra_credit FLOAT, 
	needs_manual_grade BOOLEAN NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (cell_id, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES submitted_notebook (id), 
	FOREIGN KEY(cell_id) REFERENCES base_cell (id)
);
INSERT INTO "grade" VALUES('bcfa2491228d4ac59eecdb4aa6158c92','ca097e16307f4b76b49a978ad805867b','9328018229cf42ffa5f7364904812a52',90.0,95.0,NULL,0);
INSERT INTO "grade" VALUES('1784d3d40cc54ba1a764779417db8ea8','ca097e16307f4b76b49a978ad805867b','992a459b445a4812a3298b080f8e1d4a',NULL,4.0,NULL,0);
INSERT INTO "grade" VALUES('c69e8a5f5a9f429398364cf9027161ee','106562da1b7c401980c8efc34f8cce52','9328018229cf42ffa5f7364904812a52',100.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('7c8879ac3a5744309d91ab2021c71312','106562da1b7c401980c8efc34f8cce52','992a459b445a4812a3298b080f8e1d4a',0.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('c64a18c02ef84464854937b8a2120ead','b72a93bc64894477b9371c3455fd9f65','9328018229cf42ffa5f7364904812a52',100.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('519227c16c2c49cb817a5a7635f0bc43','b72a93bc64894477b9371c3455fd9f65','992a459b445a4812a3298b080f8e1d4a',NULL,NULL,NULL,1);
INSERT INTO "grade" VALUES('921188a4111e4932af835430034d0eae','e38c4d9988494afbaddef2d12f4aef64','9328018229cf42ffa5f7364904812a52',100.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('596bb91a397d444c919aa1d6ab49971c','e38c4d9988494afbaddef2d12f4aef64','992a459b445a4812a3298b080f8e1d4a',0.0,NULL,NULL,0);
CREATE TABLE grade_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "grade_cells" VALUES('9328018229cf42ffa5f7364904812a52',100.0,'code');
INSERT INTO "grade_cells" VALUES('992a459b445a4812a3298b080f8e1d4a',10.0,'markdown');
CREATE TABLE notebook (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	assignment_id VARCHAR(32), 
	kernelspec VARCHAR(1024), 
	PRIMARY KEY (id), 
	UNIQUE (name, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id)
);
INSERT INTO "notebook" VALUES('08477adaaf244acca94c1197b6e27c85','sums','81b785656c714b06b0d10baaa8ac979c','{"display_name": "Python 3", "language": "python", "name": "no-points-because-the-nbgrader_config.py-of-convgrader-was-not-loaded"}');
CREATE TABLE solution_cells (
	id VARCHAR(32) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "solution_cells" VALUES('d4002a9c7d584fce82f58c0ba37d25d6');
INSERT INTO "solution_cells" VALUES('4db0ccf1da37449e930a8ff1622ab6c9');
CREATE TABLE source_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	locked BOOLEAN NOT NULL, 
	source TEXT, 
	checksum VARCHAR(128), 
	notebook_id VARCHAR(32), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "source_cell" VALUES('9f9fb20b59ee4b64978baece7c1fcdff','moving_sum-answer','code',0,'def moving_sum(x, width):
    """Add up every run of `width` neighbouring entries.

    Args:
        x: (n,) array of float64.
        width: int, from 1 to n.

    Returns:
        (n - width + 1,) array.
    """
    # YOUR CODE HERE
    raise NotImplementedError()','97ec6fa8eadc2284318115e205acf473','08477adaaf244acca94c1197b6e27c85');
INSERT INTO "source_cell" VALUES('63156c15e0594f2dae6eaa24ed411c82','moving_sum','code',1,'check(moving_sum)
### BEGIN HIDDEN TESTS
raise RuntimeError(
    "No points: convgrader grades this exercise, but its nbgrader_config.py was not loaded. "
    "Run nbgrader in the course folder."
)
### END HIDDEN TESTS','4a296fd4423735aa125980f4e6b8f218','08477adaaf244acca94c1197b6e27c85');
INSERT INTO "source_cell" VALUES('7e6b4f82309c482ab369264454811bae','written-question','markdown',0,'YOUR ANSWER HERE','68f6068ff4f05c1650152d1d12ad7415','08477adaaf244acca94c1197b6e27c85');
CREATE TABLE student (
	id VARCHAR(128) NOT NULL, 
	first_name VARCHAR(128), 
	last_name VARCHAR(128), 
	email VARCHAR(128), 
	lms_user_id VARCHAR(128), 
	PRIMARY KEY (id)
);
INSERT INTO "student" VALUES('s1',NULL,NULL,NULL,NULL);
INSERT INTO "student" VALUES('s2',NULL,NULL,NULL,NULL);
INSERT INTO "student" VALUES('s3',NULL,NULL,NULL,NULL);
INSERT INTO "student" VALUES('s4',NULL,NULL,NULL,NULL);
CREATE TABLE submitted_assignment (
	id VARCHAR(32) NOT NULL, 
	assignment_id VARCHAR(32), 
	student_id VARCHAR(128), 
	timestamp DATETIME, 
	extension DATETIME, 
	PRIMARY KEY (id), 
	UNIQUE (assignment_id, student_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id), 
	FOREIGN KEY(student_id) REFERENCES student (id)
);
INSERT INTO "submitted_assignment" VALUES('475c9fbf6ae4477a92dfb9667a55c41c','81b785656c714b06b0d10baaa8ac979c','s1','2027-03-01 12:00:00.000000',NULL);
INSERT INTO "submitted_assignment" VALUES('07a087858d654879943de4705895d5d8','81b785656c714b06b0d10baaa8ac979c','s2','2027-03-03 12:00:00.000000',NULL);
INSERT INTO "submitted_assignment" VALUES('906ce5da47ab432cac7399376c5ab68f','81b785656c714b06b0d10baaa8ac979c','s3','2027-03-01 12:00:00.000000',NULL);
INSERT INTO "submitted_assignment" VALUES('089f62e439f7473ba64e9da627d6393c','81b785656c714b06b0d10baaa8ac979c','s4','2027-03-03 12:00:00.000000',NULL);
CREATE TABLE submitted_notebook (
	id VARCHAR(32) NOT NULL, 
	assignment_id VARCHAR(32), 
	notebook_id VARCHAR(32), 
	flagged BOOLEAN, 
	late_submission_penalty FLOAT, 
	PRIMARY KEY (id), 
	UNIQUE (notebook_id, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES submitted_assignment (id), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "submitted_notebook" VALUES('ca097e16307f4b76b49a978ad805867b','475c9fbf6ae4477a92dfb9667a55c41c','08477adaaf244acca94c1197b6e27c85',0,NULL);
INSERT INTO "submitted_notebook" VALUES('106562da1b7c401980c8efc34f8cce52','07a087858d654879943de4705895d5d8','08477adaaf244acca94c1197b6e27c85',0,20.0);
INSERT INTO "submitted_notebook" VALUES('b72a93bc64894477b9371c3455fd9f65','906ce5da47ab432cac7399376c5ab68f','08477adaaf244acca94c1197b6e27c85',0,NULL);
INSERT INTO "submitted_notebook" VALUES('e38c4d9988494afbaddef2d12f4aef64','089f62e439f7473ba64e9da627d6393c','08477adaaf244acca94c1197b6e27c85',0,NULL);
CREATE TABLE task_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
COMMIT;
