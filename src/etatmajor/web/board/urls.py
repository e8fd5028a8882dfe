from etatmajor.web.works import common_routes

app_name = "supply"
urlpatterns = [*common_routes(app_name)]
