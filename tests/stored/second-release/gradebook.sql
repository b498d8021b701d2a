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
INSERT INTO "assignment" VALUES('bec92e61b91b49529e92376b93c27da1','sums','2027-03-01 17:00:59.999999','sums-course');
CREATE TABLE base_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	notebook_id VARCHAR(32) NOT NULL, 
	type VARCHAR(50), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id, type), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "base_cell" VALUES('91da81bf834b4b77a15ca9471049bf95','moving_sum','259fec6a813b41488ed10c5516e555e7','GradeCell');
INSERT INTO "base_cell" VALUES('abf63c274ad24f61b10bab456ec77e9e','written-question','259fec6a813b41488ed10c5516e555e7','GradeCell');
INSERT INTO "base_cell" VALUES('2753da570304494d9b3f0012b5a88f82','moving_sum-answer','259fec6a813b41488ed10c5516e555e7','SolutionCell');
INSERT INTO "base_cell" VALUES('02df951147ba4758a79f15340830e18e','written-question','259fec6a813b41488ed10c5516e555e7','SolutionCell');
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
INSERT INTO "comment" VALUES('30f998db2465481a8eb01a334d34606b','a08ed35d34bc4b87b402db3145be7520','2753da570304494d9b3f0012b5a88f82',NULL,NULL);
INSERT INTO "comment" VALUES('77328accf1ac4101975e39f03356fef2','a08ed35d34bc4b87b402db3145be7520','02df951147ba4758a79f15340830e18e',NULL,'Say why.');
INSERT INTO "comment" VALUES('5f31e7165e4a4c34b28698fc97d68a08','eefda42101654d3c976633018c6b1169','2753da570304494d9b3f0012b5a88f82',NULL,NULL);
INSERT INTO "comment" VALUES('a5383c38be814cb191e764e2de834286','eefda42101654d3c976633018c6b1169','02df951147ba4758a79f15340830e18e','No response.',NULL);
INSERT INTO "comment" VALUES('c6c7a9e592ab4547948ed3fc42dbf991','93ee8118655f4ea79e7a6337ed6ea9d0','2753da570304494d9b3f0012b5a88f82',NULL,NULL);
INSERT INTO "comment" VALUES('2107a5ec56144a07a8e696453bcc7e1b','93ee8118655f4ea79e7a6337ed6ea9d0','02df951147ba4758a79f15340830e18e',NULL,NULL);
INSERT INTO "comment" VALUES('82b4301903104ef9a7f07716cf6d25b0','f07b85003dda467d9c025182bbeca050','2753da570304494d9b3f0012b5a88f82',NULL,NULL);
INSERT INTO "comment" VALUES('e657da4b085d4ec19c75a536bfd015e3','f07b85003dda467d9c025182bbeca050','02df951147ba4758a79f15340830e18e','No response.',NULL);
CREATE TABLE convgrader (
	id VARCHAR(32) NOT NULL, 
	record TEXT, 
	PRIMARY KEY (id)
);
INSERT INTO "convgrader" VALUES('bec92e61b91b49529e92376b93c27da1','{"format":1,"due":"2027-03-01 17:00 UTC","penalty":"10%/day","extensions":{"s4":"2027-03-04T17:00:59.999999"},"charged":{}}');
INSERT INTO "convgrader" VALUES('7184de18c1ae435298d1d4f371c309f2','{"format":1,"result":{"format":1,"student":"s1","score":94.0,"course":"sums-course","assignment":"sums","title":"Moving sums","seed":1414834092,"raw_score":90.0,"max_score":110.0,"question_points":10.0,"problem":null,"fault":null,"flags":[],"notes":[],"waits_for":{},"file":"hw.py","is_notebook":false,"sandbox":"landlock","fingerprint":"2c03e8d1fe971ded49fe2f4856b18d62f14ad04dd6eeca0517dad13dd6a30558","output":"","exercises":[{"name":"moving_sum","score":90.0,"max_score":100.0,"status":"wrong","mistakes":[],"advice":[],"observations":[],"notes":[],"criteria":[{"name":"worked-example","title":"The handout''s worked example","score":10.0,"max_score":10.0,"status":"correct","summary":"","evidence":null,"credit":0.0,"same_as":""},{"name":"baseline","title":"Windows of 2 to 4 entries","score":60.0,"max_score":60.0,"status":"correct","summary":"","evidence":null,"credit":0.0,"same_as":""},{"name":"extremes","title":"Windows of one entry, and of the whole signal","score":20.0,"max_score":20.0,"status":"correct","summary":"","evidence":null,"credit":0.0,"same_as":""},{"name":"arguments-unchanged","title":"Arguments are left unchanged","score":0.0,"max_score":10.0,"status":"wrong","summary":"an argument was changed","evidence":{"call":"moving_sum(x, width=2)","message":"the call changed its argument x","inputs":[],"outputs":[],"working":"","traceback":[],"sizes":["x: 4 positions."],"remarks":[],"variables":[],"entry":"","terms":[],"differences":[]},"credit":0.0,"same_as":""}],"lead":"arguments-unchanged","behaviour":"","definition":{"place":"hw.py","line":1,"function":"","code":"def moving_sum(x, width):"},"has_syntax_error":false,"output":"","instruction":"","source":[[1,"def moving_sum(x, width):"],[2,"    y = [sum(x[i : i + width]) for i in range(len(x) - width + 1)]"],[3,"    x += 1"],[4,"    return y"]]}],"code":{"hw.py":"def moving_sum(x, width):\n    y = [sum(x[i : i + width]) for i in range(len(x) - width + 1)]\n    x += 1\n    return y\n\n\nWRITTEN_ANSWER = ''A ramp.''\n"},"answer_code":{"moving_sum":"def moving_sum(x, width):\n    y = [sum(x[i : i + width]) for i in range(len(x) - width + 1)]\n    x += 1\n    return y"},"written_answer":"A ramp.","answer_files":[],"digests":{"":"b24e9052e920","question":"a37916a8e80f","adjustment":"b24e9052e920","moving_sum":"4695574043d6"},"name":"","submitted":"2027-03-01T12:00:00Z","marked_late":false,"late":null,"marks":{"question":{"points":4.0,"comment":"Say why.","basis":{"files":"b24e9052e920","work":"a37916a8e80f","out_of":10.0,"automatic":null}}},"platform":"","lms_prefix":"","lms_files":[],"group":"","sender":"","commit":"","intake_flags":[],"mark_flags":[],"page_hash":""},"is_flagged_by_us":false,"version":"9bcef8ee4e52aeea45ebdd133c516120796277bb810547a782a8b8d01882a409"}');
INSERT INTO "convgrader" VALUES('c3ea3d77bb5141fbaf4498a8edf89d1a','{"format":1,"result":{"format":1,"student":"s2","score":80.0,"course":"sums-course","assignment":"sums","title":"Moving sums","seed":586133659,"raw_score":100.0,"max_score":110.0,"question_points":10.0,"problem":null,"fault":null,"flags":[],"notes":[],"waits_for":{},"file":"hw.py","is_notebook":false,"sandbox":"landlock","fingerprint":"b26aefedacd1b5d7dd381e29f46c6c0d0d6f03300d142d5a08defd9d37ac09fe","output":"","exercises":[{"name":"moving_sum","score":100.0,"max_score":100.0,"status":"correct","mistakes":[],"advice":[],"observations":[],"notes":[],"criteria":[{"name":"worked-example","title":"The handout''s worked example","score":10.0,"max_score":10.0,"status":"correct","summary":"","evidence":null,"credit":0.0,"same_as":""},{"name":"baseline","title":"Windows of 2 to 4 entries","score":60.0,"max_score":60.0,"status":"correct","summary":"","evidence":null,"credit":0.0,"same_as":""},{"name":"extremes","title":"Windows of one entry, and of the whole signal","score":20.0,"max_score":20.0,"status":"correct","summary":"","evidence":null,"credit":0.0,"same_as":""},{"name":"arguments-unchanged","title":"Arguments are left unchanged","score":10.0,"max_score":10.0,"status":"correct","summary":"","evidence":null,"credit":0.0,"same_as":""}],"lead":"","behaviour":"","definition":{"place":"hw.py","line":1,"function":"","code":"def moving_sum(x, width):"},"has_syntax_error":false,"output":"","instruction":"","source":[]}],"code":{"hw.py":"def moving_sum(x, width):\n    y = [sum(x[i : i + width]) for i in range(len(x) - width + 1)]\n    return y\n\n\nWRITTEN_ANSWER = ''''\n"},"answer_code":{"moving_sum":"def moving_sum(x, width):\n    y = [sum(x[i : i + width]) for i in range(len(x) - width + 1)]\n    return y"},"written_answer":"","answer_files":[],"digests":{"":"a55c7625f482","question":"a55c7625f482","adjustment":"a55c7625f482","moving_sum":"5d2f524ecb60"},"name":"","submitted":"2027-03-03T12:00:00Z","marked_late":false,"late":{"due":"2027-03-01T17:00:59.999999Z","submitted":"2027-03-03T12:00:00Z","penalty":0.2,"reason":"Handed in 1 day 19 hours after the due date, 2027-03-01 17:00 UTC. 20% of the score is deducted."},"marks":{},"platform":"","lms_prefix":"","lms_files":[],"group":"","sender":"","commit":"","intake_flags":[],"mark_flags":[],"page_hash":""},"is_flagged_by_us":false,"version":"9bcef8ee4e52aeea45ebdd133c516120796277bb810547a782a8b8d01882a409"}');
INSERT INTO "convgrader" VALUES('46da4bbbfc1d4e408ee41178d586b4db','{"format":1,"result":{"format":1,"student":"s3","score":100.0,"course":"sums-course","assignment":"sums","title":"Moving sums","seed":3335410592,"raw_score":100.0,"max_score":110.0,"question_points":10.0,"problem":null,"fault":null,"flags":[],"notes":[],"waits_for":{},"file":"hw.py","is_notebook":false,"sandbox":"landlock","fingerprint":"997ae5d6e26e5d4e1347b731e96d2253e1dbae54243d348aa371bd8c82c7c8e3","output":"","exercises":[{"name":"moving_sum","score":100.0,"max_score":100.0,"status":"correct","mistakes":[],"advice":[],"observations":[],"notes":[],"criteria":[{"name":"worked-example","title":"The handout''s worked example","score":10.0,"max_score":10.0,"status":"correct","summary":"","evidence":null,"credit":0.0,"same_as":""},{"name":"baseline","title":"Windows of 2 to 4 entries","score":60.0,"max_score":60.0,"status":"correct","summary":"","evidence":null,"credit":0.0,"same_as":""},{"name":"extremes","title":"Windows of one entry, and of the whole signal","score":20.0,"max_score":20.0,"status":"correct","summary":"","evidence":null,"credit":0.0,"same_as":""},{"name":"arguments-unchanged","title":"Arguments are left unchanged","score":10.0,"max_score":10.0,"status":"correct","summary":"","evidence":null,"credit":0.0,"same_as":""}],"lead":"","behaviour":"","definition":{"place":"hw.py","line":1,"function":"","code":"def moving_sum(x, width):"},"has_syntax_error":false,"output":"","instruction":"","source":[]}],"code":{"hw.py":"def moving_sum(x, width):\n    y = [sum(x[i : i + width]) for i in range(len(x) - width + 1)]\n    return y\n\n\nWRITTEN_ANSWER = ''Unread.''\n"},"answer_code":{"moving_sum":"def moving_sum(x, width):\n    y = [sum(x[i : i + width]) for i in range(len(x) - width + 1)]\n    return y"},"written_answer":"Unread.","answer_files":[],"digests":{"":"71ee50ac50f2","question":"dc49c03af4b1","adjustment":"71ee50ac50f2","moving_sum":"5d2f524ecb60"},"name":"","submitted":"2027-03-01T12:00:00Z","marked_late":false,"late":null,"marks":{},"platform":"","lms_prefix":"","lms_files":[],"group":"","sender":"","commit":"","intake_flags":[],"mark_flags":[],"page_hash":""},"is_flagged_by_us":false,"version":"9bcef8ee4e52aeea45ebdd133c516120796277bb810547a782a8b8d01882a409"}');
INSERT INTO "convgrader" VALUES('fed71a2b211443c1b8b89d8756033903','{"format":1,"result":{"format":1,"student":"s4","score":100.0,"course":"sums-course","assignment":"sums","title":"Moving sums","seed":399479988,"raw_score":100.0,"max_score":110.0,"question_points":10.0,"problem":null,"fault":null,"flags":[],"notes":[],"waits_for":{},"file":"hw.py","is_notebook":false,"sandbox":"landlock","fingerprint":"405828c1b10f6a9a453b43fe2a8e3ece3b67c27ee2573840110f36907adec62a","output":"","exercises":[{"name":"moving_sum","score":100.0,"max_score":100.0,"status":"correct","mistakes":[],"advice":[],"observations":[],"notes":[],"criteria":[{"name":"worked-example","title":"The handout''s worked example","score":10.0,"max_score":10.0,"status":"correct","summary":"","evidence":null,"credit":0.0,"same_as":""},{"name":"baseline","title":"Windows of 2 to 4 entries","score":60.0,"max_score":60.0,"status":"correct","summary":"","evidence":null,"credit":0.0,"same_as":""},{"name":"extremes","title":"Windows of one entry, and of the whole signal","score":20.0,"max_score":20.0,"status":"correct","summary":"","evidence":null,"credit":0.0,"same_as":""},{"name":"arguments-unchanged","title":"Arguments are left unchanged","score":10.0,"max_score":10.0,"status":"correct","summary":"","evidence":null,"credit":0.0,"same_as":""}],"lead":"","behaviour":"","definition":{"place":"hw.py","line":1,"function":"","code":"def moving_sum(x, width):"},"has_syntax_error":false,"output":"","instruction":"","source":[]}],"code":{"hw.py":"def moving_sum(x, width):\n    y = [sum(x[i : i + width]) for i in range(len(x) - width + 1)]\n    return y\n\n\nWRITTEN_ANSWER = ''''\n"},"answer_code":{"moving_sum":"def moving_sum(x, width):\n    y = [sum(x[i : i + width]) for i in range(len(x) - width + 1)]\n    return y"},"written_answer":"","answer_files":[],"digests":{"":"a55c7625f482","question":"a55c7625f482","adjustment":"a55c7625f482","moving_sum":"5d2f524ecb60"},"name":"","submitted":"2027-03-03T12:00:00Z","marked_late":false,"late":null,"marks":{},"platform":"","lms_prefix":"","lms_files":[],"group":"","sender":"","commit":"","intake_flags":[],"mark_flags":[],"page_hash":""},"is_flagged_by_us":false,"version":"9bcef8ee4e52aeea45ebdd133c516120796277bb810547a782a8b8d01882a409"}');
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
INSERT INTO "grade" VALUES('1fba7a27446d4e3bab901cdb91a3a5f1','a08ed35d34bc4b87b402db3145be7520','91da81bf834b4b77a15ca9471049bf95',90.0,95.0,NULL,0);
INSERT INTO "grade" VALUES('8ab885ee9bff40fb927ed3c6e7fdfa01','a08ed35d34bc4b87b402db3145be7520','abf63c274ad24f61b10bab456ec77e9e',NULL,4.0,NULL,0);
INSERT INTO "grade" VALUES('6d3eeab234fe45d2aa563527f7b858f8','eefda42101654d3c976633018c6b1169','91da81bf834b4b77a15ca9471049bf95',100.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('28e35ac57997441bacc4185b673eae21','eefda42101654d3c976633018c6b1169','abf63c274ad24f61b10bab456ec77e9e',0.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('1e8e844e5d6847b9907a5258c17e2a93','93ee8118655f4ea79e7a6337ed6ea9d0','91da81bf834b4b77a15ca9471049bf95',100.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('bd4ba95534884523aed067dc4d66a4c8','93ee8118655f4ea79e7a6337ed6ea9d0','abf63c274ad24f61b10bab456ec77e9e',NULL,NULL,NULL,1);
INSERT INTO "grade" VALUES('84abd9cc6fea45c685215eca221b7216','f07b85003dda467d9c025182bbeca050','91da81bf834b4b77a15ca9471049bf95',100.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('0ce070001f6546d59fbb7daaffa053e4','f07b85003dda467d9c025182bbeca050','abf63c274ad24f61b10bab456ec77e9e',0.0,NULL,NULL,0);
CREATE TABLE grade_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "grade_cells" VALUES('91da81bf834b4b77a15ca9471049bf95',100.0,'code');
INSERT INTO "grade_cells" VALUES('abf63c274ad24f61b10bab456ec77e9e',10.0,'markdown');
CREATE TABLE notebook (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	assignment_id VARCHAR(32), 
	kernelspec VARCHAR(1024), 
	PRIMARY KEY (id), 
	UNIQUE (name, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id)
);
INSERT INTO "notebook" VALUES('259fec6a813b41488ed10c5516e555e7','sums','bec92e61b91b49529e92376b93c27da1','{"display_name": "Python 3", "language": "python", "name": "no-points-because-the-nbgrader_config.py-of-convgrader-was-not-loaded"}');
CREATE TABLE solution_cells (
	id VARCHAR(32) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "solution_cells" VALUES('2753da570304494d9b3f0012b5a88f82');
INSERT INTO "solution_cells" VALUES('02df951147ba4758a79f15340830e18e');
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
INSERT INTO "source_cell" VALUES('a52ac7e1f74c4b9b8569ac4e22d2ff5f','moving_sum-answer','code',0,'def moving_sum(x, width):
    """Add up every run of `width` neighbouring entries.

    Args:
        x: (n,) array of float64.
        width: int, from 1 to n.

    Returns:
        (n - width + 1,) array.
    """
    # YOUR CODE HERE
    raise NotImplementedError()','97ec6fa8eadc2284318115e205acf473','259fec6a813b41488ed10c5516e555e7');
INSERT INTO "source_cell" VALUES('af9a9e2ecc68466d83d6ce95dfde7144','moving_sum','code',1,'check(moving_sum)
### BEGIN HIDDEN TESTS
raise RuntimeError(''No points: convgrader grades this exercise, but its nbgrader_config.py was not loaded. Run nbgrader in the course folder.'')
### END HIDDEN TESTS','e33282a9a62dc7ac0bad8b801aca1511','259fec6a813b41488ed10c5516e555e7');
INSERT INTO "source_cell" VALUES('e3c78db5cbf948b2ad51f696bb874b4a','written-question','markdown',0,'YOUR ANSWER HERE','68f6068ff4f05c1650152d1d12ad7415','259fec6a813b41488ed10c5516e555e7');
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
INSERT INTO "submitted_assignment" VALUES('7184de18c1ae435298d1d4f371c309f2','bec92e61b91b49529e92376b93c27da1','s1','2027-03-01 12:00:00.000000',NULL);
INSERT INTO "submitted_assignment" VALUES('c3ea3d77bb5141fbaf4498a8edf89d1a','bec92e61b91b49529e92376b93c27da1','s2','2027-03-03 12:00:00.000000',NULL);
INSERT INTO "submitted_assignment" VALUES('46da4bbbfc1d4e408ee41178d586b4db','bec92e61b91b49529e92376b93c27da1','s3','2027-03-01 12:00:00.000000',NULL);
INSERT INTO "submitted_assignment" VALUES('fed71a2b211443c1b8b89d8756033903','bec92e61b91b49529e92376b93c27da1','s4','2027-03-03 12:00:00.000000',NULL);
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
INSERT INTO "submitted_notebook" VALUES('a08ed35d34bc4b87b402db3145be7520','7184de18c1ae435298d1d4f371c309f2','259fec6a813b41488ed10c5516e555e7',0,NULL);
INSERT INTO "submitted_notebook" VALUES('eefda42101654d3c976633018c6b1169','c3ea3d77bb5141fbaf4498a8edf89d1a','259fec6a813b41488ed10c5516e555e7',0,20.0);
INSERT INTO "submitted_notebook" VALUES('93ee8118655f4ea79e7a6337ed6ea9d0','46da4bbbfc1d4e408ee41178d586b4db','259fec6a813b41488ed10c5516e555e7',0,NULL);
INSERT INTO "submitted_notebook" VALUES('f07b85003dda467d9c025182bbeca050','fed71a2b211443c1b8b89d8756033903','259fec6a813b41488ed10c5516e555e7',0,NULL);
CREATE TABLE task_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
COMMIT;
